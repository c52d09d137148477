"""Every label that people have given a model's patches, for whoever holds the workspace."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from pydantic import BaseModel
from sqlmodel import Session, col, select

from yoursprotop.engine.snapshot import Snapshot
from yoursprotop.files import publishing
from yoursprotop.net.geometry import patch_box
from yoursprotop.schemas.changes import Split
from yoursprotop.service import storage
from yoursprotop.service.change_requests import CHANGE, ChangeRequest
from yoursprotop.spreadsheet import as_csv
from yoursprotop.store.tables import OWNER, JobRow, LabelingRow, MemberRow, VersionRow
from yoursprotop.store.workspace import Workspace


class Label(BaseModel):
    labeling: str
    person: str
    version: str
    prototype: int
    patch: int
    concept: str
    photo: str
    photo_class: str
    left: float
    top: float
    right: float
    bottom: float


@dataclass(frozen=True)
class _Labeling:
    member: str
    version: str
    prototype: int
    labels: frozenset[tuple[int, str]]


def keep(workspace: Workspace, version: str, split: Split) -> None:
    """Store the labels of a split that the owner made with no server."""
    labels = {str(patch): label for patch, label in split.labels.items()}
    row = LabelingRow(
        member_id=OWNER,
        version_id=version,
        prototype=split.prototype,
        labels=labels,
        size=storage.labeling_size(labels),
    )
    with workspace.database.writing() as session:
        session.add(row)


def everyones(workspace: Workspace, at: Snapshot) -> list[Label]:
    """On any version of the model, oldest first. A person's same labels count once."""
    with workspace.database.reading() as session:
        stored = sorted(_stored(session, at.model.id), key=lambda found: found[:2])
        people = dict(session.exec(select(MemberRow.id, MemberRow.name)).all())
    first_ids: dict[_Labeling, str] = {}
    for _, id, labeling in stored:
        first_ids.setdefault(labeling, id)

    def described(id: str, labeling: _Labeling, patch: int, concept: str) -> Label:
        entry, cell = at.locate(patch)
        left, top, right, bottom = patch_box(cell, at.grid)
        return Label(
            labeling=id,
            person=people[labeling.member],
            version=labeling.version,
            prototype=labeling.prototype,
            patch=patch,
            concept=concept,
            photo=entry.name,
            photo_class=at.classes[entry.label],
            left=left,
            top=top,
            right=right,
            bottom=bottom,
        )

    return [
        described(id, labeling, patch, concept)
        for labeling, id in first_ids.items()
        for patch, concept in sorted(labeling.labels)
    ]


def save(workspace: Workspace, at: Snapshot, file: Path) -> None:
    text = "".join(as_csv(Label, [everyones(workspace, at)]))
    with publishing(file) as scratch:
        scratch.write_text(text, encoding="utf-8", newline="")


def _stored(session: Session, model: str) -> Iterator[tuple[datetime, str, _Labeling]]:
    versions = select(VersionRow.id).where(VersionRow.model_id == model)
    for row in session.exec(select(LabelingRow).where(col(LabelingRow.version_id).in_(versions))):
        labels = frozenset((int(patch), label) for patch, label in row.labels.items())
        yield row.created, row.id, _Labeling(row.member_id, row.version_id, row.prototype, labels)
    # A split can be asked for with no labeling session, and a session can change after its split.
    made = select(JobRow).where(JobRow.kind == CHANGE, col(JobRow.id).in_(versions))
    for job in session.exec(made):
        asked = ChangeRequest.model_validate(job.request)
        if isinstance(split := asked.change, Split):
            labels = frozenset(split.labels.items())
            labeling = _Labeling(job.member_id, asked.parent.version, split.prototype, labels)
            yield job.created, job.id, labeling
