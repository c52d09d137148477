"""Start Ray so that it talks to nothing beyond this machine. Only this module imports it.

As shipped, Ray finds its own address by connecting a socket towards a public DNS server, and its
dashboard process asks cloud metadata services where it runs, even with the dashboard turned off.
"""

import logging
import os
import secrets
import signal
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

if "ray" in sys.modules:
    raise RuntimeError("Import yoursprotop.jobs.cluster before ray, which reads these at import.")

os.environ.update(
    # Whatever its name says, this is what holds Ray to loopback on Linux too.
    RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0",
    RAY_USAGE_STATS_ENABLED="0",
    RAY_USAGE_STATS_REPORT_URL="",
    RAY_ENABLE_UV_RUN_RUNTIME_ENV="0",
    RAY_AUTH_MODE="token",
    RAY_AUTH_TOKEN=secrets.token_hex(32),
)

import ray
from ray._private.node import Node

__all__ = ["embedded", "ray", "usable_cpus"]

OBJECT_STORE_BYTES = 256 * 2**20
LONGEST_TEMP_FOLDER = 20  # Ray's socket paths below it must fit in 107 bytes


def usable_cpus() -> int:
    """The cores that this process may run on, within a container's limit if it has one."""
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return max(1, min(allowed or 1, int(ray._private.utils.get_num_cpus())))


@contextmanager
def embedded() -> Iterator[None]:
    """A one-machine cluster for the length of the block. Enter it on the main thread."""
    if not hasattr(Node, "start_api_server"):
        raise RuntimeError(
            f"Ray {ray.__version__} has no Node.start_api_server to switch off, so it might "
            "contact cloud metadata addresses. Install the pinned release."
        )
    Node.start_api_server = lambda *_, **__: None  # type: ignore[method-assign]
    short = len(tempfile.gettempdir()) <= LONGEST_TEMP_FOLDER
    on_terminate = signal.getsignal(signal.SIGTERM)
    with tempfile.TemporaryDirectory(
        prefix="ray", dir=None if short else "/tmp", ignore_cleanup_errors=True
    ) as temp:
        try:
            ray.init(
                address="local",
                include_dashboard=False,
                object_store_memory=OBJECT_STORE_BYTES,
                num_cpus=usable_cpus(),
                log_to_driver=False,
                logging_level=logging.ERROR,
                _temp_dir=temp,
            )
            signal.signal(signal.SIGTERM, on_terminate)  # ray.init put its own there
            yield
        finally:
            ray.shutdown(wait_for_processes=True)
