"""The same features through Python and through REST, so that one script can time both."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from harness.server import Server
from yoursprotop.engine.operations import Operations
from yoursprotop.labels import Labels
from yoursprotop.schemas.base import Window
from yoursprotop.schemas.changes import Change, Outcome, SplitOptions
from yoursprotop.schemas.prototypes import Selection
from yoursprotop.service import local
from yoursprotop.store.workspace import Workspace

PAGE = Window()


class Python:
    """The calls behind `yoursprotop.Version` and the commands, from empty caches."""

    name = "Python"

    def __init__(self, workspace: Workspace, version: str) -> None:
        self._workspace = workspace
        self._opened = local.open_version(workspace, version)

    def at(self, version: str) -> Operations:
        return replace(self._opened, version=version)

    def prototypes(self, version: str, selection: Selection) -> object:
        return self.at(version).prototypes(selection, PAGE)

    def gallery(self, version: str, prototype: int) -> object:
        return self.at(version).gallery(prototype, PAGE)

    def duplicates(self, version: str) -> object:
        return self.at(version).duplicates(PAGE)

    def preview(self, version: str, prototype: int, labels: Labels) -> object:
        return self.at(version).preview(prototype, labels, SplitOptions())

    def change(self, version: str, change: Change) -> Outcome:
        return local.change(self._workspace, self.at(version), change)

    def compare(self, version: str, before: str) -> object:
        return self.at(version).compare(before)

    def metrics(self, version: str) -> object:
        return self.at(version).metrics()

    def classes(self, version: str) -> object:
        return self.at(version).class_summaries(PAGE)

    def mistakes(self, version: str) -> object:
        return self.at(version).mistakes(None, PAGE)

    def predict(self, version: str, photo: Path) -> object:
        return self.at(version).predict(photo.read_bytes())

    def export(self, version: str, file: Path) -> None:
        self.at(version).export(file)


class Rest:
    name = "REST"

    def __init__(self, server: Server) -> None:
        self._server = server
        server.api.timeout = 600

    def prototypes(self, version: str, selection: Selection) -> object:
        asked = {name: value for name, value in vars(selection).items() if value}
        return self._get(version, "prototypes", **asked)

    def gallery(self, version: str, prototype: int) -> object:
        return self._get(version, f"prototypes/{prototype}/patches")

    def duplicates(self, version: str) -> object:
        return self._get(version, "duplicates")

    def preview(self, version: str, prototype: int, labels: Labels) -> object:
        asked = {"version": version, "prototype": prototype}
        session = self._server.call("POST", "/labeling-sessions", json=asked)["id"]
        self._server.call("PUT", f"/labeling-sessions/{session}/labels", json={"labels": labels})
        return self._server.get(f"/labeling-sessions/{session}/preview")

    def change(self, version: str, change: Change) -> Outcome:
        path = f"/versions/{version}/changes?wait=60"
        job = self._server.call("POST", path, json=change.model_dump(mode="json"))
        if job["state"] != "done":
            raise RuntimeError(f"A {change.kind} has not succeeded: {job}")
        return Outcome.model_validate(job["result"])

    def compare(self, version: str, before: str) -> object:
        return self._get(version, "comparison", before=before)

    def metrics(self, version: str) -> object:
        return self._get(version, "metrics")

    def classes(self, version: str) -> object:
        return self._get(version, "classes")

    def mistakes(self, version: str) -> object:
        return self._get(version, "mistakes")

    def predict(self, version: str, photo: Path) -> object:
        files = {"photo": photo.read_bytes()}
        return self._server.call("POST", f"/versions/{version}/predictions", files=files)

    def export(self, version: str, file: Path) -> None:
        bundle = self._server.api.get(f"/versions/{version}/bundle")
        file.write_bytes(bundle.raise_for_status().content)

    def _get(self, version: str, path: str, **query: Any) -> object:
        return self._server.get(f"/versions/{version}/{path}", **query)


Way = Python | Rest
