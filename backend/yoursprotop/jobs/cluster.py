"""Start or join Ray so that it talks to nothing but its own nodes. Only this module imports it.

As shipped, Ray finds its own address by connecting a socket towards a public DNS server, and its
dashboard process asks cloud metadata services where it runs, even with the dashboard turned off.
"""

import logging
import os
import signal
import socket
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout
from typing import Any

from yoursprotop.errors import Unavailable
from yoursprotop.jobs import environment
from yoursprotop.settings import ClusterSettings

environment.prepare_loopback_unless_prepared()

import ray  # noqa: E402
from ray._private.node import Node  # noqa: E402
from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy  # noqa: E402

__all__ = ["connected", "join", "join_arguments", "on_node", "ray"]


def _replace(owner: object, name: str, value: object) -> None:
    if not hasattr(owner, name):
        raise RuntimeError(
            f"Ray {ray.__version__} has no {name} to replace, so it might contact outside "
            "addresses. Install the pinned release."
        )
    setattr(owner, name, value)


_replace(Node, "start_api_server", lambda *_, **__: None)

OBJECT_STORE_BYTES = 256 * 2**20  # only uploaded photos pass through it
LONGEST_TEMP_FOLDER = 20  # Ray's socket paths below it must fit in 107 bytes
CONNECT_SECONDS = 5


@contextmanager
def connected(settings: ClusterSettings) -> Iterator[None]:
    """A cluster for the length of the block. Enter it on the main thread."""
    on_terminate = signal.getsignal(signal.SIGTERM)
    # Ray prints its warnings, such as that of a dead node, where a command's result goes.
    with redirect_stdout(sys.stderr), ExitStack() as stack:
        options = _joining(settings.address) if settings.address else _starting(settings, stack)
        if settings.node_address:
            options["_node_ip_address"] = settings.node_address
        stack.callback(ray.shutdown, wait_for_processes=True)
        try:
            ray.init(log_to_driver=False, logging_level=logging.ERROR, **options)
        except ray.exceptions.AuthenticationError as error:
            refused = f"The cluster refused the token in {environment.TOKEN_VARIABLE}."
            raise Unavailable(refused) from error
        except (ConnectionError, ray.exceptions.RayError) as error:
            raise Unavailable(f"Ray did not start: {error}") from error
        signal.signal(signal.SIGTERM, on_terminate)  # ray.init put its own there
        yield


def join(settings: ClusterSettings, gpus: int | None) -> None:
    """Run `ray start` in this process, which is then a node until it is stopped."""
    from ray.scripts.scripts import start

    # The command refuses to run with the look-up switched off, and looks even when it is given
    # an address. So it gets the switch and the answer; the processes that it starts get neither.
    _replace(ray._private.ray_constants, "ENABLE_RAY_CLUSTER", True)
    _replace(
        ray._private.services, "node_ip_address_from_perspective", lambda *_: settings.node_address
    )
    start.main(join_arguments(settings, gpus), prog_name="yoursprotop join")


def join_arguments(settings: ClusterSettings, gpus: int | None) -> list[str]:
    counts = {"--num-cpus": settings.cpus, "--num-gpus": gpus}
    return [
        "--block",
        "--disable-usage-stats",
        f"--address={settings.address}",
        f"--node-ip-address={settings.node_address}",
        f"--object-store-memory={OBJECT_STORE_BYTES}",
        *(f"{option}={count}" for option, count in counts.items() if count is not None),
    ]


def on_node(actor: type, node: str, **options: Any) -> Any:
    """An actor class whose instances run on that node or not at all."""
    pinned = NodeAffinitySchedulingStrategy(node, soft=False)
    remote: Any = ray.remote(num_cpus=0, **options)(actor)
    return remote.options(scheduling_strategy=pinned)


def _starting(settings: ClusterSettings, stack: ExitStack) -> dict[str, Any]:
    short = len(tempfile.gettempdir()) <= LONGEST_TEMP_FOLDER
    temp = tempfile.TemporaryDirectory(
        "", "ray", None if short else "/tmp", ignore_cleanup_errors=True
    )
    return {
        "address": "local",
        "include_dashboard": False,
        "object_store_memory": OBJECT_STORE_BYTES,
        "num_cpus": _usable_cpus() if settings.cpus is None else settings.cpus,
        "_temp_dir": stack.enter_context(temp),
    }


def _joining(address: str) -> dict[str, Any]:
    # Ray itself would retry for minutes.
    host, _, port = address.rpartition(":")
    try:
        socket.create_connection((host, int(port)), CONNECT_SECONDS).close()
    except (OSError, OverflowError) as error:
        raise Unavailable(f"No Ray head answers at {address}: {error}.") from error
    return {"address": address}


def _usable_cpus() -> int:
    """The cores that this process may run on, within a container's limit if it has one."""
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return max(1, min(allowed or 1, int(ray._private.utils.get_num_cpus())))
