"""Deleting what participants gave, with all that was made from it."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from sqlalchemy import ColumnElement
from sqlmodel import Session, col, delete, func, select

from yoursprotop.errors import BadInput, NotFound
from yoursprotop.schemas.changes import VersionRef
from yoursprotop.service.jobs import Jobs
from yoursprotop.service.studies.records import OpenStudy, participant_in
from yoursprotop.store.study_tables import AnswerRow, ParticipantRow, SplitRow, WithdrawalRow
from yoursprotop.store.tables import JobRow, VersionRow, new_id
from yoursprotop.store.workspace import Workspace

ID_LENGTH = len(new_id())
# Also held from reading a person's labels to queueing their model, which no erasure may split.
lock = threading.Lock()


@dataclass(frozen=True)
class Eraser:
    workspace: Workspace
    jobs: Jobs
    transaction: Session
    versions: list[VersionRef] = field(default_factory=list)  # whose files go after the commit

    def withdraw(self, study: OpenStudy, row: ParticipantRow) -> None:
        # Having seen the checks or phase III, they could not take part again as a newcomer.
        if row.cohort == "people" and row.external_id and row.steps:
            mark = withdrawal_mark(self.workspace, study, row.external_id)
            self.transaction.add(
                WithdrawalRow(id=mark, study_id=study.row.id, created=study.row.created)
            )
        if row.status in ("completed", "failed_checks"):
            row.earned = row.status
        self._erase_work(study, col(ParticipantRow.id) == row.id)
        anonymise(self.transaction, study, row, "withdrawn")

    def remove(self, study: OpenStudy, who: ColumnElement[bool]) -> None:
        """These participants, leaving not even a count."""
        who &= col(ParticipantRow.study_id) == study.row.id
        self._erase_work(study, who)
        self.transaction.exec(delete(ParticipantRow).where(who))

    def _erase_work(self, study: OpenStudy, who: ColumnElement[bool]) -> None:
        """Their jobs and personal models, and every version built on one."""
        participants = select(ParticipantRow.id).where(who)
        theirs = func.substr(VersionRow.id, 1, ID_LENGTH).in_(participants)
        doomed: Sequence[str] = self.transaction.exec(select(VersionRow.id).where(theirs)).all()
        while doomed:
            self.versions.extend(VersionRef(study.row.model_id, one) for one in doomed)
            self.transaction.exec(delete(VersionRow).where(col(VersionRow.id).in_(doomed)))
            self.jobs.erase(self.transaction, col(JobRow.id).in_(doomed))
            children = select(VersionRow.id).where(col(VersionRow.parent_id).in_(doomed))
            doomed = self.transaction.exec(children).all()
        self.jobs.erase(self.transaction, func.substr(JobRow.id, 1, ID_LENGTH).in_(participants))


@contextmanager
def erasing(workspace: Workspace, jobs: Jobs) -> Iterator[Eraser]:
    with lock, workspace.database.writing() as transaction:
        eraser = Eraser(workspace, jobs, transaction)
        yield eraser
    for ref in eraser.versions:
        workspace.shelf.model(ref.model).version(ref.version).unlink(missing_ok=True)
    workspace.database.scrub()


def withdraw(workspace: Workspace, jobs: Jobs, study: OpenStudy, participant: str) -> None:
    with erasing(workspace, jobs) as eraser:
        eraser.withdraw(study, participant_in(eraser.transaction, study, participant))


def withdrawal_mark(workspace: Workspace, study: OpenStudy, external_id: str) -> str:
    """Keyed, so that the database alone cannot confirm a guess at who withdrew."""
    return workspace.secrets.sign(b"withdrawals", f"{study.row.id} {external_id}")


def require_lasting(transaction: Session, version: str | None) -> None:
    """Refuse a version that a withdrawal would delete, as the basis of what would outlive it."""
    while version:
        row = transaction.get(VersionRow, version)
        if row is None:
            raise NotFound("The version has just been deleted. Choose another.")
        if row.kind == "personal":
            raise BadInput(
                "This version rests on a participant's personal model, which is deleted if they "
                "withdraw. Use the consensus version instead."
            )
        version = row.parent_id


def anonymise(transaction: Session, study: OpenStudy, row: ParticipantRow, status: str) -> None:
    """Leave a row that says only that somebody left, which their token can still be told."""
    transaction.exec(delete(AnswerRow).where(col(AnswerRow.participant_id) == row.id))
    transaction.exec(delete(SplitRow).where(col(SplitRow.participant_id) == row.id))
    row.external_id = row.session_hash = None
    row.created = row.last_seen = study.row.created
    row.status, row.phase, row.steps = status, "finished", 0
