"""Labeling sessions: one person's labels for one prototype, kept until they split it."""

from contextlib import nullcontext
from dataclasses import dataclass

from sqlmodel import Session

from yoursprotop.errors import Conflict, NotFound
from yoursprotop.labels import Labels
from yoursprotop.schemas.changes import Split, SplitOptions, VersionRef
from yoursprotop.schemas.prototypes import Preview, Worksheet
from yoursprotop.schemas.resources import Job, LabelingSession
from yoursprotop.service import storage, versions
from yoursprotop.service.running import Service
from yoursprotop.store.tables import LabelingRow


@dataclass(frozen=True)
class Labeling:
    row: LabelingRow
    ref: VersionRef

    @property
    def labels(self) -> dict[int, str]:
        return {int(patch): label for patch, label in self.row.labels.items()}


def start(service: Service, caller: str, version: str, prototype: int) -> LabelingSession:
    ref = versions.find(service.workspace, caller, version)
    sheet = service.workers.at(ref).worksheet(prototype, {})
    row = LabelingRow(member_id=caller, version_id=ref.version, prototype=prototype)
    with service.workspace.database.writing() as session:
        versions.still_there(session, ref)
        _resize(service, session, row, {})
        session.add(row)
    return _described(Labeling(row, ref), sheet)


def find(service: Service, caller: str, id: str) -> Labeling:
    with service.workspace.database.reading() as session:
        row = session.get(LabelingRow, id)
    if row is None or row.member_id != caller:
        raise NotFound(f"There is no labeling session {id!r}.")
    return Labeling(row, versions.find(service.workspace, caller, row.version_id))


def show(service: Service, labeling: Labeling) -> LabelingSession:
    sheet = service.workers.at(labeling.ref).worksheet(labeling.row.prototype, labeling.labels)
    return _described(labeling, sheet)


def relabel(
    service: Service, labeling: Labeling, labels: Labels, revision: int | None
) -> LabelingSession:
    sheet = service.workers.at(labeling.ref).worksheet(labeling.row.prototype, labels)
    stored = {str(patch): label for patch, label in labels.items()}
    with service.workspace.database.writing() as session:
        row = session.get(LabelingRow, labeling.row.id)
        if row is None:
            raise NotFound("This labeling session, or its version, has just been deleted.")
        if row.labels != stored:
            _require_revision(row, revision)
            _resize(service, session, row, stored)
            row.labels, row.revision = stored, row.revision + 1
    return _described(Labeling(row, labeling.ref), sheet)


def preview(service: Service, labeling: Labeling, options: SplitOptions) -> Preview:
    row, workers = labeling.row, service.workers
    slow = options.method == "paper"  # a nested split takes a millisecond
    with (
        workers.aside(row.member_id, labeling.ref)
        if slow
        else nullcontext(workers.at(labeling.ref)) as at
    ):
        return at.preview(row.prototype, labeling.labels, options)


def split(
    service: Service,
    labeling: Labeling,
    options: SplitOptions,
    revision: int | None,
    key: str | None,
) -> Job:
    _require_revision(labeling.row, revision)
    change = Split(
        prototype=labeling.row.prototype,
        labels=labeling.labels,
        method=options.method,
        seed=options.seed,
    )
    return service.change(labeling.row.member_id, labeling.ref, change, key)


def _resize(service: Service, session: Session, row: LabelingRow, labels: dict[str, str]) -> None:
    size, quota = storage.labeling_size(labels), service.settings.limits.member_bytes
    storage.require_room(session, row.member_id, size - row.size, quota)
    row.size = size


def _require_revision(row: LabelingRow, revision: int | None) -> None:
    if revision is not None and revision != row.revision:
        raise Conflict(
            f"These labels were changed elsewhere: they are at revision {row.revision}, not "
            f"{revision}. Nothing was overwritten; read them again."
        )


def _described(labeling: Labeling, sheet: Worksheet) -> LabelingSession:
    return LabelingSession(
        **dict(sheet),
        id=labeling.row.id,
        version=labeling.ref.version,
        prototype=labeling.row.prototype,
        labels=labeling.labels,
        revision=labeling.row.revision,
    )
