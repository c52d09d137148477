"""The commands that start the server."""

import json
import os
import tempfile
from pathlib import Path
from typing import Annotated
from urllib.parse import quote

from typer import Argument, Option

from yoursprotop.cli.fitting import fit_with_progress
from yoursprotop.cli.options import DEFAULT_WORKSPACE, Backbone, Json, WorkspacePath
from yoursprotop.cli.output import note
from yoursprotop.errors import BadInput
from yoursprotop.settings import DEFAULT_BACKBONE, ServerSettings

TOKEN_VARIABLE = "YOURSPROTOP_TOKEN"
DEMO_NAME = "demo"

Port = Annotated[int, Option(min=0, max=65535, help="0 takes any free port.")]


def serve(
    port: Port = 8000,
    host: Annotated[str, Option(help="The address to listen on.")] = "127.0.0.1",
    workers: Annotated[int, Option(min=1, max=64, help="Splits that run at once.")] = 2,
    queue: Annotated[int, Option(min=1, help="Changes that may wait or run.")] = 1000,
    backbone: Backbone = DEFAULT_BACKBONE,
    workspace: WorkspacePath = DEFAULT_WORKSPACE,
    as_json: Json = False,
) -> None:
    """Serve the web app and the REST API. The owner's token is YOURSPROTOP_TOKEN, or generated."""
    from yoursprotop.api import server
    from yoursprotop.store.workspace import Workspace

    given = os.environ.get(TOKEN_VARIABLE, "").strip()
    if not (given.isascii() and given.isprintable()):
        raise BadInput(f"{TOKEN_VARIABLE} must be printable ASCII, since it travels in a header.")
    opened = Workspace(workspace)
    token = given or opened.secrets.owner_token

    def announce(address: str) -> None:
        # A token that was handed in is known to its owner, and stays out of logs.
        link = f"{address}/#token={f'${TOKEN_VARIABLE}' if given else quote(token)}"
        text = f"The API's docs are at {address}/docs. Stop with Ctrl-C.\nLog in at {link}"
        print(json.dumps({"url": address, "login": link}) if as_json else text, flush=True)

    settings = ServerSettings(token, backbone, workers, queued_changes=queue)
    server.serve(opened, settings, host, port, announce)


def demo(
    photos: Annotated[Path | None, Argument(help="Your own photos, instead.")] = None,
    port: Port = 8000,
    backbone: Backbone = DEFAULT_BACKBONE,
    workspace: WorkspacePath = DEFAULT_WORKSPACE,
    as_json: Json = False,
) -> None:
    """Fit a model to generated creatures, split its most mixed prototype, and serve it."""
    from yoursprotop.data.creatures import write_creatures
    from yoursprotop.service import demonstration, models
    from yoursprotop.store.workspace import Workspace

    opened = Workspace(workspace)
    name = DEMO_NAME if photos is None else demonstration.name_for(photos)
    if name not in {model.name for model in models.models(opened)}:
        with tempfile.TemporaryDirectory() as scratch:
            if photos is None:
                note("Drawing the creatures...")
                write_creatures(photos := Path(scratch))
            fit_with_progress(photos, name, backbone, 0, workspace)
        note(demonstration.split_once(opened, name))
    serve(port=port, backbone=backbone, workspace=workspace, as_json=as_json)
