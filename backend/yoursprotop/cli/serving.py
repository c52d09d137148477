"""The commands that start the server."""

import json
import os
import tempfile
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import quote

from typer import Argument, Option

from yoursprotop.cli.fitting import fit_with_progress
from yoursprotop.cli.options import DEFAULT_WORKSPACE, Backbone, Cpus, Json, WorkspacePath
from yoursprotop.cli.output import note
from yoursprotop.errors import BadInput
from yoursprotop.jobs import environment
from yoursprotop.settings import DEFAULT_BACKBONE, ClusterSettings, Limits, ServerSettings

TOKEN_VARIABLE = "YOURSPROTOP_TOKEN"
DEMO_NAME = "demo"

Port = Annotated[int, Option(min=0, max=65535, help="0 takes any free port.")]


def _count(help: str, most: int | None = None) -> Any:
    return Option(min=1, max=most, help=help)


def serve(
    port: Port = 8000,
    host: Annotated[str, Option(help="The address to listen on.")] = "127.0.0.1",
    backbone: Backbone = DEFAULT_BACKBONE,
    cluster: Annotated[
        str | None, Option(metavar="HOST:PORT", help="Join this Ray cluster; do not start one.")
    ] = None,
    node_address: Annotated[
        str | None, Option(help="This machine's address. With it, others can join the cluster.")
    ] = None,
    cluster_port: Annotated[int, _count("Where others join.", 65535)] = ClusterSettings.port,
    cpus: Cpus = None,
    workers: Annotated[
        int, _count("Slots on a node with no GPU.", 256)
    ] = Limits.slots_per_cpu_node,
    gpu_slots: Annotated[int, _count("Slots on each GPU.", 64)] = Limits.slots_per_gpu,
    user_slots: Annotated[int, _count("Slots that one person may fill.")] = Limits.slots_per_user,
    queue: Annotated[int, _count("Changes that may wait or run.")] = Limits.queued_changes,
    user_queue: Annotated[int, _count("Of those, one person's.")] = Limits.queued_changes_per_user,
    fit_queue: Annotated[int, _count("Fits that may wait or run.")] = Limits.queued_fits,
    change_seconds: Annotated[float, _count("A change's time limit.")] = Limits.change_seconds,
    fit_seconds: Annotated[float, _count("A fit's time limit.")] = Limits.fit_seconds,
    workspace: WorkspacePath = DEFAULT_WORKSPACE,
    as_json: Json = False,
) -> None:
    """Serve the web app and the REST API. The owner's token is YOURSPROTOP_TOKEN, or generated."""
    secret = os.environ.get(environment.TOKEN_VARIABLE)
    nodes = environment.resolved(ClusterSettings(cluster, node_address, cluster_port, cpus, secret))
    environment.prepare(nodes)
    limits = Limits(
        slots_per_gpu=gpu_slots,
        slots_per_cpu_node=workers,
        slots_per_user=user_slots,
        queued_changes=queue,
        queued_changes_per_user=user_queue,
        queued_fits=fit_queue,
        change_seconds=change_seconds,
        fit_seconds=fit_seconds,
    )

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

    settings = ServerSettings(token, backbone, limits, nodes)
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
