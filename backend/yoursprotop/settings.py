"""What the person who runs the server can choose."""

import os
from dataclasses import dataclass, field
from typing import Literal

Quality = Literal["quick", "best"]
BACKBONES: dict[Quality, str] = {
    "quick": "vit_small_patch14_reg4_dinov2.lvd142m",
    "best": "vit_base_patch14_reg4_dinov2.lvd142m",
}
DEFAULT_BACKBONE = BACKBONES["quick"]
PIPNET_BACKBONE = "convnext_tiny.in12k_ft_in1k"
TOKEN_VARIABLE = "YOURSPROTOP_TOKEN"
METRICS_TOKEN_VARIABLE = "YOURSPROTOP_METRICS_TOKEN"
DATABASE_VARIABLE = "YOURSPROTOP_DATABASE_URL"


def share_cores() -> None:
    """Call before torch loads. Its threads otherwise wait so busily that they take ten times as
    long whenever other work has one of their cores."""
    os.environ.setdefault("GOMP_SPINCOUNT", "3000")


@dataclass(frozen=True)
class ClusterSettings:
    """The defaults are a cluster of this machine alone, on loopback."""

    address: str | None = None  # of a head to join; None starts one
    node_address: str | None = None  # this machine's, as the other nodes reach it
    port: int = 6379  # of a head that other nodes can join
    cpus: int | None = None  # offered to jobs; None is all
    token: str | None = field(default=None, repr=False)


@dataclass(frozen=True)
class Limits:
    slots_per_gpu: int = 2
    slots_per_cpu_node: int = 2
    slots_per_user: int = 4
    queued_changes: int = 2000
    queued_changes_per_user: int = 500
    queued_fits: int = 8
    change_seconds: float = 600
    fit_seconds: float = 24 * 3600
    member_bytes: int = 2**30  # the storage quota of a member who has none of their own
    token_rate: int = 500  # requests a second
    address_rate: int = 2000  # those with no valid token, which include every picture


@dataclass(frozen=True)
class ServerSettings:
    owner_token: str | None = field(default=None, repr=False)  # None: the workspace's own
    backbone: str = DEFAULT_BACKBONE  # for photos that are uploaded
    limits: Limits = Limits()
    cluster: ClusterSettings = ClusterSettings()
    metrics_token: str | None = field(default=None, repr=False)
