"""What the database keeps, as callers see it."""

from datetime import datetime
from typing import Literal

from pydantic import Field

from yoursprotop.data.collection import Skipped
from yoursprotop.schemas.base import Answer, PatchLabels, PrototypeId
from yoursprotop.schemas.changes import Outcome
from yoursprotop.schemas.cluster import Placement
from yoursprotop.schemas.prototypes import Worksheet

JobState = Literal["queued", "running", "done", "failed", "cancelled"]


class Model(Answer):
    id: str
    name: str
    classes: list[str]
    root_version: str
    photos: int
    skipped_photos: int
    created: datetime


class Fitted(Answer):
    model: str
    version: str
    classes: list[str]
    photos: int
    skipped: list[Skipped]


class Version(Answer):
    id: str
    model: str
    parent: str | None
    kind: str
    summary: str
    author: str | None = Field(description="Null for a model's first version.")
    mine: bool
    shared: bool
    created: datetime


class LabelingSession(Worksheet):
    id: str
    version: str
    prototype: PrototypeId
    labels: PatchLabels
    revision: int = Field(description="Rises with each change of the labels.")


class Progress(Answer):
    stage: str
    done: int
    total: int


class Job(Answer):
    id: str
    kind: str
    title: str
    state: JobState
    progress: Progress | None
    result: Outcome | Fitted | None
    error: str | None
    missing: str | None = Field(description="What it waits for: a node, or the database.")
    placement: Placement | None = Field(description="Where and when a change ran.")
    created: datetime


class Member(Answer):
    id: str
    name: str
    role: Literal["owner", "member"]
    revoked: bool
    created: datetime


class NewMember(Member):
    token: str = Field(description="Shown this once; only its hash is kept.")


class Exported(Answer):
    file: str
    version: str
