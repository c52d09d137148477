"""What every layout is read into."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

Split = Literal["train", "val", "test"]
Box = tuple[float, float, float, float]  # left, top, right, bottom
Colour = tuple[int, int, int]


@dataclass(frozen=True)
class PartPoint:
    """A visible body part, in pixels. Left and right share one name."""

    part: str
    x: float
    y: float


@dataclass(frozen=True)
class Photo:
    name: str  # its path within the collection, with forward slashes
    path: Path
    label: str
    split: Split | None = None  # None until `assign_splits` has drawn one
    box: Box | None = None  # in pixels; may pass the photo's edge
    points: tuple[PartPoint, ...] = ()
    part_map: Path | None = None


@dataclass(frozen=True)
class Skipped:
    photo: str
    reason: str


@dataclass(frozen=True)
class Collection:
    layout: str
    classes: tuple[str, ...]
    photos: tuple[Photo, ...]
    skipped: tuple[Skipped, ...] = ()
    part_colours: Mapping[Colour, str] = field(default_factory=dict)  # of the part maps
    scored_on_crops: bool = False  # published accuracy is on photos cropped to their box
