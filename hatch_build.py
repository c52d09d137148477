"""Put the built web app into every wheel and source archive."""

import shutil
import subprocess
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class WebAppHook(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        # An editable install serves the checkout's own build. A source archive brings one along.
        if version == "editable" or Path(self.root, "PKG-INFO").exists():
            return
        self._require("make")
        if self._make_web("--question"):
            self._require("npm")
            if self._make_web():
                self.app.abort("The web app could not be built. It needs Node 20.19 or later.")

    def _make_web(self, *options: str) -> int:
        return subprocess.run(["make", *options, "web"], cwd=self.root, check=False).returncode

    def _require(self, program: str) -> None:
        if not shutil.which(program):
            self.app.abort(
                f"The web app must be built, and there is no {program} on PATH. Install make and "
                "Node 20.19 or later, or install YoursProtoP from a wheel or a source archive."
            )
