"""A study and a participant's record, read from their rows."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property
from typing import cast

from sqlalchemy import ColumnElement
from sqlmodel import Session as Transaction
from sqlmodel import col, select

from yoursprotop.errors import NotFound
from yoursprotop.links import PictureLinks
from yoursprotop.schemas.changes import VersionRef
from yoursprotop.schemas.studies import Cohort, ShownPatch, StudyProtocol
from yoursprotop.schemas.studies_materials import Material, Materials, Tile, Trial
from yoursprotop.store.database import Database
from yoursprotop.store.study_tables import AnswerRow, ParticipantRow, SplitRow, StudyRow
from yoursprotop.store.tables import now
from yoursprotop.study.plan import Plan
from yoursprotop.study.session import Given, Kind, Session, SplitKey, Task

LEFT = ("declined", "withdrawn")  # all that remains of these is a row to count
BATCH = 50


@dataclass(frozen=True)
class OpenStudy:
    row: StudyRow

    @property
    def ref(self) -> VersionRef:
        return VersionRef(self.row.model_id, self.row.version_id)

    @cached_property
    def protocol(self) -> StudyProtocol:
        return StudyProtocol.model_validate(self.row.protocol)

    @cached_property
    def materials(self) -> dict[int, Material]:
        return {one.prototype: one for one in Materials.model_validate(self.row.materials).items}

    @property
    def abandoned_before(self) -> datetime:
        return now() - timedelta(minutes=self.protocol.abandon_minutes)

    def plan(self, seed: str) -> Plan:
        galleries = {id: [tile.id for tile in one.tiles] for id, one in self.materials.items()}
        return Plan(seed, galleries, self.protocol.attention_checks, self.protocol.controls)

    def shown(self, links: PictureLinks, tiles: Sequence[Tile]) -> list[ShownPatch]:
        model = self.row.model_id
        return [ShownPatch(id=t.id, url=links.patch(model, t.digest, t.corner)) for t in tiles]

    def members_of(self, cohort: Cohort) -> ColumnElement[bool]:
        own = col(ParticipantRow.study_id) == self.row.id
        return own & (col(ParticipantRow.cohort) == cohort)

    def code(self, status: str) -> str | None:
        return {
            "completed": self.protocol.completion_code,
            "declined": self.protocol.declined_code,
            "failed_checks": self.protocol.failed_code,
        }.get(status)


@dataclass(frozen=True)
class Record:
    study: OpenStudy
    row: ParticipantRow
    answers: Sequence[AnswerRow]
    splits: Sequence[SplitRow]

    @cached_property
    def galleries(self) -> dict[SplitKey, dict[str, list[Tile]]]:
        """Of the splits that have ended."""
        return {
            (one.prototype, one.control): Trial.model_validate(one.trial).galleries
            if one.trial
            else {}
            for one in self.splits
            if one.state != "pending"
        }

    @cached_property
    def session(self) -> Session:
        given = [
            Given(
                Task(cast(Kind, one.kind), one.subject, one.concept, one.control),
                one.value,
                one.draft,
                one.seconds,
            )
            for one in self.answers
        ]
        ended = {
            key: {concept: [tile.id for tile in tiles] for concept, tiles in made.items()}
            for key, made in self.galleries.items()
        }
        return Session(self.study.plan(self.row.seed), given, ended)

    @property
    def step_id(self) -> str:
        """Only a count, so that it gives no control away."""
        return f"{self.row.id}-{len(self.answers) + 1}"

    @property
    def pending(self) -> list[SplitRow]:
        return [one for one in self.splits if one.state == "pending"]


def study_in(transaction: Transaction, id: str) -> OpenStudy:
    row = transaction.get(StudyRow, id) if id.isalnum() else None
    if row is None:
        raise NotFound(f"There is no study {id!r}.")
    return OpenStudy(row)


def participant_in(transaction: Transaction, study: OpenStudy, id: str) -> ParticipantRow:
    row = transaction.get(ParticipantRow, id) if id.isalnum() else None
    if row is None or row.study_id != study.row.id or row.status in LEFT:
        raise NotFound(f"This study has no participant {id!r}.")
    return row


def records_of(
    transaction: Transaction, study: OpenStudy, rows: Sequence[ParticipantRow]
) -> list[Record]:
    ids = [row.id for row in rows]
    answers: defaultdict[str, list[AnswerRow]] = defaultdict(list)
    splits: defaultdict[str, list[SplitRow]] = defaultdict(list)
    # Answers first, since a split that they do not call for yet does no harm.
    given = select(AnswerRow).where(col(AnswerRow.participant_id).in_(ids))
    for answer in transaction.exec(given.order_by(col(AnswerRow.position))):
        answers[answer.participant_id].append(answer)
    for split in transaction.exec(select(SplitRow).where(col(SplitRow.participant_id).in_(ids))):
        splits[split.participant_id].append(split)
    # Comparisons with no splits mean that the participant withdrew between the two reads.
    for id in ids:
        if not splits[id] and any(one.kind == "compare" for one in answers[id]):
            answers[id] = []
    return [Record(study, row, answers[row.id], splits[row.id]) for row in rows]


def batches(database: Database, study: OpenStudy, cohort: Cohort) -> Iterator[list[Record]]:
    """A cohort's records in the order of joining, a few at a time so that memory has a bound."""
    kept = study.members_of(cohort) & col(ParticipantRow.status).not_in(LEFT)
    order = col(ParticipantRow.created), col(ParticipantRow.id)
    with database.reading() as transaction:
        ids = transaction.exec(select(ParticipantRow.id).where(kept).order_by(*order)).all()
    for start in range(0, len(ids), BATCH):
        some = col(ParticipantRow.id).in_(ids[start : start + BATCH])
        with database.reading() as transaction:
            rows = transaction.exec(select(ParticipantRow).where(kept, some).order_by(*order)).all()
            batch = records_of(transaction, study, rows)
        yield batch
