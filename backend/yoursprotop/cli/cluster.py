"""The command that adds a machine to a cluster."""

import os
from typing import Annotated

from typer import Argument, Option

from yoursprotop.cli.options import Cpus, Json, WorkspacePath
from yoursprotop.errors import BadInput
from yoursprotop.jobs import environment
from yoursprotop.service.surroundings import DEFAULT_WORKSPACE
from yoursprotop.settings import ClusterSettings


def join(
    head: Annotated[str, Argument(metavar="HOST:PORT", help="The cluster's head.")],
    node_address: Annotated[str, Option(help="This machine's address, as the head reaches it.")],
    cpus: Cpus = None,
    gpus: Annotated[int | None, Option(min=0, help="GPUs to offer; all by default.")] = None,
    workspace: WorkspacePath = DEFAULT_WORKSPACE,
    as_json: Json = False,
) -> None:
    """Lend this machine to a cluster until it is stopped. Needs YOURSPROTOP_CLUSTER_TOKEN."""
    token = os.environ.get(environment.TOKEN_VARIABLE)
    settings = environment.resolved(ClusterSettings(head, node_address, cpus=cpus, token=token))
    if not workspace.expanduser().is_dir():
        raise BadInput(
            f"There is no workspace at {workspace}. Mount the server's at the same path."
        )
    environment.prepare(settings)

    from yoursprotop.jobs import cluster

    cluster.join(settings, gpus)
