"""What can be asked of a version, each giving a new one."""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field, field_validator

from yoursprotop.labels import DEFAULT_DETECTOR, DEFAULT_METHOD, DetectorName, Method
from yoursprotop.schemas.base import Answer, Body, Line, PatchLabels, PrototypeId

Seed = Annotated[int, Field(ge=0, lt=2**32)]


@dataclass(frozen=True)
class VersionRef:
    """All that a worker needs to find a version. A model's first version has the model's id."""

    model: str
    version: str


class SplitOptions(Body):
    method: Method = DEFAULT_METHOD
    seed: Seed = 0


class Split(SplitOptions):
    kind: Literal["split"] = "split"
    prototype: PrototypeId
    labels: PatchLabels


class AutoSplit(SplitOptions):
    kind: Literal["auto_split"] = "auto_split"
    count: int = Field(ge=1, le=1000, description="At most this many, most inconsistent first.")
    detector: DetectorName = DEFAULT_DETECTOR


class Rename(Body):
    kind: Literal["rename"] = "rename"
    prototype: PrototypeId
    name: Line = Field(description="Empty to clear the name.")


class Remove(Body):
    kind: Literal["remove"] = "remove"
    prototype: PrototypeId


class Merge(Body):
    kind: Literal["merge"] = "merge"
    prototypes: list[PrototypeId] = Field(min_length=2, max_length=100)

    @field_validator("prototypes")
    @classmethod
    def _distinct(cls, prototypes: list[int]) -> list[int]:
        if len(set(prototypes)) < len(prototypes):
            raise ValueError("names a prototype twice")
        return prototypes


Change = Annotated[Split | AutoSplit | Rename | Remove | Merge, Field(discriminator="kind")]


class SplitDone(Answer):
    prototype: PrototypeId
    into: list[PrototypeId]
    converged: bool = Field(description="False if the paper method ran out of steps.")


class Outcome(Answer):
    version: str
    summary: str
    prototypes: dict[str, PrototypeId] = Field(
        default={}, description='A split\'s labels, or "merged", to the new prototypes.'
    )
    splits: list[SplitDone] = Field(default=[])
