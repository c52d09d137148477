"""What the person who runs the server can choose."""

from dataclasses import dataclass, field

DEFAULT_BACKBONE = "convnext_tiny.in12k_ft_in1k"


@dataclass(frozen=True)
class ServerSettings:
    owner_token: str = field(repr=False)
    backbone: str = DEFAULT_BACKBONE  # for photos that are uploaded
    workers: int = 2
    queued_changes: int = 1000
    queued_fits: int = 8
