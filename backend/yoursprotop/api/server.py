"""Run the API on Ray until it is told to stop."""

import logging
import os
import signal
import socket
import sys
from collections.abc import Callable
from contextlib import nullcontext
from typing import Any

import uvicorn

from yoursprotop.api.main import create_app
from yoursprotop.api.protocol import BoundedHttp
from yoursprotop.errors import Conflict
from yoursprotop.jobs import cluster
from yoursprotop.service.running import running
from yoursprotop.settings import ServerSettings
from yoursprotop.store.workspace import Workspace

log = logging.getLogger(__name__)
GRACE_SECONDS = 3
KEEP_ALIVE_SECONDS = 75  # longer than a proxy's, so that it is the proxy that hangs up


class _Server(uvicorn.Server):
    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        # Or a long `wait` would outlast the grace period, and be cut off with a 500.
        app: Any = self.config.app
        app.state.service.jobs.release_waiters()
        await super().shutdown(sockets)


def serve(
    workspace: Workspace,
    settings: ServerSettings,
    host: str,
    port: int,
    announce: Callable[[str], None],
) -> None:
    """`announce` gets the server's address once it is ready. Port 0 takes any free one."""
    # Uvicorn raises the signal again once it has stopped; exiting by exception ends Ray too.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    taken = f"Another server is already using the workspace {workspace.path}."
    rotating = "The owner's token is being rotated. Start the server again."
    with (
        workspace.unserved(taken),
        workspace.database.serving(displaced=lambda: os.kill(os.getpid(), signal.SIGTERM)),
        workspace.overriding_token(rotating) if settings.owner_token else nullcontext(),
        _listen(host, port) as listener,
        cluster.connected(settings.cluster),
        running(workspace, settings) as service,
    ):
        app = create_app()
        app.state.service = service
        config = uvicorn.Config(
            app,
            http=BoundedHttp,
            log_config=None,  # its messages go where the others do
            log_level="warning",
            access_log=False,  # pictures' addresses carry their signatures
            timeout_graceful_shutdown=GRACE_SECONDS,
            timeout_keep_alive=KEEP_ALIVE_SECONDS,
        )
        shown = f"[{host}]" if ":" in host else host
        announce(f"http://{shown}:{listener.getsockname()[1]}")
        log.info("Serving with %s", workspace.database)
        _Server(config).run([listener])


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        raise Conflict(
            f"Cannot listen on {host} port {port}: {error.strerror}. Choose another with --port."
        ) from error
