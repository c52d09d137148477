"""The variables that Ray reads as it is imported, and that its processes inherit."""

import ipaddress
import os
import secrets
import socket
import sys
from dataclasses import replace

from yoursprotop.errors import BadInput
from yoursprotop.settings import ClusterSettings

TOKEN_VARIABLE = "YOURSPROTOP_CLUSTER_TOKEN"
SHORTEST_TOKEN = 16

_prepared = False


def resolved(settings: ClusterSettings) -> ClusterSettings:
    """The settings with numeric addresses, or the reason why they cannot work."""
    if (settings.address or settings.node_address) and len(settings.token or "") < SHORTEST_TOKEN:
        raise BadInput(
            f"Set {TOKEN_VARIABLE} to one secret of at least {SHORTEST_TOKEN} characters on every "
            "machine of the cluster. Whoever has it can run code on all of them."
        )
    node = settings.node_address and _numeric(settings.node_address)
    if settings.address is None:
        return replace(settings, node_address=node)
    host, _, port = settings.address.rpartition(":")
    if not host or not port.isdecimal():
        raise BadInput(f"The cluster's address {settings.address!r} is not HOST:PORT.")
    head = _numeric(host)
    if not _is_loopback(head) and _is_loopback(node):
        raise BadInput(
            "Give --node-address, the address at which the cluster reaches this machine."
        )
    return replace(settings, address=f"{head}:{port}", node_address=node)


def variables(settings: ClusterSettings) -> dict[str, str]:
    loopback = _is_loopback(settings.node_address)
    return {
        # Whatever its name says, this keeps every process of Ray from looking for its address,
        # on Linux too. A node then listens on loopback, unless it is given an address.
        "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
        "RAY_USAGE_STATS_ENABLED": "0",
        "RAY_USAGE_STATS_REPORT_URL": "",
        "RAY_ENABLE_UV_RUN_RUNTIME_ENV": "0",
        "RAY_AUTH_MODE": "token",
        "RAY_AUTH_TOKEN": settings.token or secrets.token_hex(32),
        "RAY_GCS_SERVER_PORT": str(settings.port if settings.node_address else 0),
        # How long a node waits for a lost head. Loopback has no outage to ride out.
        "RAY_gcs_rpc_server_reconnect_timeout_s": "10" if loopback else "60",
        # Below the API, with room left for a fit to go far below a split.
        "RAY_worker_niceness": "4",
    }


def prepare(settings: ClusterSettings) -> None:
    """Set this process up for `settings`, before anything imports Ray."""
    global _prepared
    if "ray" in sys.modules:
        raise RuntimeError("Ray was imported before its environment was prepared.")
    os.environ.update(variables(settings))
    _prepared = True


def prepare_loopback_unless_prepared() -> None:
    if not _prepared:
        prepare(ClusterSettings())


def _numeric(host: str) -> str:
    try:
        address = socket.gethostbyname(host)
    except (OSError, UnicodeError) as error:
        raise BadInput(f"The address {host!r} cannot be resolved: {error}.") from error
    if ipaddress.ip_address(address).is_unspecified:
        raise BadInput(f"{host} is no machine's address; give the one that the others can reach.")
    return address


def _is_loopback(address: str | None) -> bool:
    return address is None or ipaddress.ip_address(address).is_loopback
