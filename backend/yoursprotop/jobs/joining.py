"""The command that makes this machine a node of a cluster."""

import sys

from yoursprotop.settings import ClusterSettings

OBJECT_STORE_BYTES = 256 * 2**20  # only uploaded photos pass through it


def join_command(settings: ClusterSettings, gpus: int | None) -> list[str]:
    """The token is not among the arguments, where any user of the machine could read it."""
    counts = {"--num-cpus": settings.cpus, "--num-gpus": gpus}
    return [
        *(sys.executable, "-m", "ray.scripts.scripts", "start", "--block"),
        f"--address={settings.address}",
        f"--node-ip-address={settings.node_address}",
        f"--object-store-memory={OBJECT_STORE_BYTES}",
        "--disable-usage-stats",
        *(f"{option}={count}" for option, count in counts.items() if count is not None),
    ]
