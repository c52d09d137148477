"""The commands that start the server."""

import json
import os
import sys
import tempfile
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import quote

from typer import Argument, Option

from yoursprotop.cli import logs
from yoursprotop.cli.fitting import fit_with_progress
from yoursprotop.cli.options import Backbone, Cpus, Json, WorkspacePath
from yoursprotop.errors import BadInput
from yoursprotop.jobs import environment
from yoursprotop.service.surroundings import DEFAULT_WORKSPACE, open_workspace, secret
from yoursprotop.settings import (
    DEFAULT_BACKBONE,
    METRICS_TOKEN_VARIABLE,
    TOKEN_VARIABLE,
    ClusterSettings,
    Limits,
    ServerSettings,
)
from yoursprotop.terminal import note

DEMO_NAME = "demo"

Port = Annotated[int, Option(min=0, max=65535, help="0 takes any free port.")]


def _count(help: str, most: int | None = None) -> Any:
    return Option(min=1, max=most, help=help)


def _token(variable: str) -> str | None:
    token = secret(variable)
    if token and not (token.isascii() and token.isprintable()):
        raise BadInput(f"{variable} must be printable ASCII, since it travels in a header.")
    return token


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
    token_rate: Annotated[int, _count("Requests a second with one token.")] = Limits.token_rate,
    address_rate: Annotated[
        int, _count("Requests a second from one address, with no token.")
    ] = Limits.address_rate,
    quota_mib: Annotated[
        int,
        Option(min=0, max=2**30, envvar="YOURSPROTOP_QUOTA_MIB", help="Storage for each member."),
    ] = Limits.member_bytes // 2**20,
    log_format: logs.FormatOption = "auto",
    log_level: logs.LevelOption = None,
    workspace: WorkspacePath = DEFAULT_WORKSPACE,
    as_json: Json = False,
) -> None:
    """Serve the web app and the REST API. The owner's token is YOURSPROTOP_TOKEN, or generated."""
    shared = os.environ.get(environment.TOKEN_VARIABLE)
    nodes = environment.resolved(ClusterSettings(cluster, node_address, cluster_port, cpus, shared))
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
        member_bytes=quota_mib * 2**20,
        token_rate=token_rate,
        address_rate=address_rate,
    )

    from yoursprotop.api import server

    given, for_metrics = _token(TOKEN_VARIABLE), _token(METRICS_TOKEN_VARIABLE)
    opened = open_workspace(workspace)
    known = [given, for_metrics, shared, opened.database.engine.url.password]
    logs.configure(log_format, log_level, [*known, opened.secrets.picture_key])

    stdout = sys.stdout  # Ray gets standard error in its place

    def announce(address: str) -> None:
        # A token that was handed in is known to its owner, and stays out of logs.
        link = f"{address}/#token={f'${TOKEN_VARIABLE}' if given else quote(opened.owner_token())}"
        text = f"The API's docs are at {address}/docs. Stop with Ctrl-C.\nLog in at {link}"
        print(
            json.dumps({"url": address, "login": link}) if as_json else text,
            file=stdout,
            flush=True,
        )

    settings = ServerSettings(given, backbone, limits, nodes, for_metrics)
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

    opened = open_workspace(workspace)
    name = DEMO_NAME if photos is None else demonstration.name_for(photos.expanduser())
    if name not in {model.name for model in models.models(opened)}:
        with tempfile.TemporaryDirectory() as scratch:
            if photos is None:
                note("Drawing the creatures...")
                write_creatures(photos := Path(scratch))
            fit_with_progress(photos, name, backbone, 0, workspace)
        note(demonstration.split_once(opened, name))
    serve(port=port, backbone=backbone, log_format="text", workspace=workspace, as_json=as_json)
