"""A real `yoursprotop serve` in a process of its own, on a free loopback port."""

import json
import os
import secrets
import subprocess
import sys
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, Self

import httpx
import psutil

COMMAND = str(Path(sys.executable).with_name("yoursprotop"))
STOP_SECONDS = 60


def running_as(title: str, processes: Iterable[psutil.Process]) -> list[psutil.Process]:
    """Those of the processes that are alive under a title such as "ray::Worker"."""
    found = []
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            if title in " ".join(process.cmdline()):
                found.append(process)
    return found


class Server:
    def __init__(
        self,
        workspace: Path,
        *options: str,
        environment: Mapping[str, str] | None = None,
        under: Sequence[str] = (),
        database_url: str | None = None,
        log: IO[bytes] | None = None,
    ) -> None:
        """`under` is a command to run the server with, such as a tracer.

        With a `log`, all of it goes there. Without, only warnings are shown.
        """
        self.workspace = workspace
        self.database_url = database_url
        self.token = secrets.token_urlsafe()
        serve = ["serve", "--json", "--port", "0", "--workspace", str(workspace), *options]
        self.process = subprocess.Popen(
            [*under, COMMAND, *serve],
            stdout=subprocess.PIPE,
            stderr=log,
            env={
                **os.environ,
                "YOURSPROTOP_TOKEN": self.token,
                "YOURSPROTOP_DATABASE_URL": database_url or "",
                "YOURSPROTOP_LOG_FORMAT": "json" if log else "text",
                **(environment or {}),
            },
        )
        announced = self.process.stdout.readline() if self.process.stdout else b""
        if not announced:
            raise RuntimeError(f"The server exited with {self.process.wait()}.")
        self.url: str = json.loads(announced)["url"]
        link = json.loads(announced)["login"]
        if not link.endswith("$YOURSPROTOP_TOKEN"):  # `environment` left the choice to the server
            self.token = link.rpartition("=")[2]
        self.api = self.client(self.token)

    def client(self, token: str | None = None) -> httpx.Client:
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        return httpx.Client(
            base_url=f"{self.url}/api/v1", headers=headers, timeout=120, trust_env=False
        )

    def call(self, method: str, path: str, **request: Any) -> Any:
        """The owner's call, which must succeed."""
        response = self.api.request(method, path, **request)
        if response.is_error:
            raise RuntimeError(f"{method} {path}: {response.status_code} {response.text}")
        return response.json()

    def get(self, path: str, **query: Any) -> Any:
        return self.call("GET", path, params=query)

    def descendants(self) -> list[psutil.Process]:
        return psutil.Process(self.process.pid).children(recursive=True)

    def kill(self) -> None:
        self.process.kill()
        self.stop()

    def stop(self) -> int:
        self.api.close()
        self.process.terminate()
        code = self.process.wait(STOP_SECONDS)
        if self.process.stdout:
            self.process.stdout.close()
        return code

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
