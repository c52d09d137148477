"""Asking for a step and answering it. Neither waits for a worker."""

from dataclasses import asdict, replace

from sqlmodel import Session, select

from yoursprotop.errors import Conflict, Unauthorized
from yoursprotop.schemas.changes import Split
from yoursprotop.schemas.studies_steps import Reply, Step
from yoursprotop.service.running import Service
from yoursprotop.service.studies import erasure, split_jobs
from yoursprotop.service.studies.records import OpenStudy, Record, records_of
from yoursprotop.service.studies.screens import ending_of, screen
from yoursprotop.store.study_tables import AnswerRow, ParticipantRow, SplitRow, StudyRow
from yoursprotop.store.tables import now


def step(service: Service, participant: str) -> Step:
    database = service.workspace.database
    with database.reading() as transaction:
        record = _record(transaction, participant)
    overdue = _overdue(service, record)
    if overdue or (not ending_of(record) and record.session.status != "active"):
        with database.writing() as transaction:
            for split in overdue:
                split_jobs.end(transaction, split.id, error="The split took too long.")
            record = _record(transaction, participant)
            _note_progress(record)
    return _shown(service, record)


def answer(service: Service, participant: str, step_id: str, reply: Reply) -> Step:
    with service.workspace.database.writing() as transaction:
        record = _record(transaction, participant)
        if not _is_repeat(record, step_id, reply):
            record = _answered(transaction, record, reply)
        _note_progress(record)
    if record.row.status == "declined":
        service.workspace.database.scrub()
    return _shown(service, record)


def withdraw(service: Service, participant: str) -> Step:
    with erasure.erasing(service.workspace, service.jobs) as eraser:
        record = _record(eraser.transaction, participant)
        if record.row.status != "declined":
            eraser.withdraw(record.study, record.row)
    return _shown(service, replace(record, answers=(), splits=()))


def _record(transaction: Session, participant: str) -> Record:
    query = select(ParticipantRow, StudyRow).join(StudyRow).where(ParticipantRow.id == participant)
    found = transaction.exec(query).first()
    if found is None:
        raise Unauthorized("The researcher has deleted this record, so its token no longer works.")
    return records_of(transaction, OpenStudy(found[1]), [found[0]])[0]


def _shown(service: Service, record: Record) -> Step:
    service.study_splits.submit(service.jobs, record.study.ref, record.pending)
    return screen(record, service.workspace.links)


def _overdue(service: Service, record: Record) -> list[SplitRow]:
    waited = now() - max(record.row.last_seen, service.study_splits.started)
    late = waited.total_seconds() > record.study.protocol.patience_seconds
    return record.pending if late and record.session.task.kind == "waiting" else []


def _is_repeat(record: Record, step_id: str, reply: Reply) -> bool:
    """False for an answer to the current step. Any other is refused."""
    if record.row.status == "declined" and reply.answer is False:
        return True
    for earlier in record.answers:
        if earlier.id == step_id:
            if earlier.value != reply.answer:
                raise Conflict("This step already has another answer. Ask for your current step.")
            return True
    if ending := ending_of(record):
        raise Conflict(f"This study has ended for you ({ending}), so it takes no more answers.")
    if step_id != record.step_id:
        raise Conflict("This is not your current step. Ask for your current step and answer that.")
    return False


def _answered(transaction: Session, record: Record, reply: Reply) -> Record:
    before, row, moment = record.session, record.row, now()
    after = before.after(reply.answer, reply.warn)
    if after.status == "declined":
        erasure.anonymise(transaction, record.study, row, "declined")
        return replace(record, answers=(), splits=())
    stored = AnswerRow(
        id=record.step_id,
        participant_id=row.id,
        position=len(after.given),
        **asdict(before.task),
        draft=after.given[-1].draft,
        value=reply.answer,
        seconds=max(0, (moment - row.last_seen).total_seconds()),
    )
    method = record.study.protocol.method
    splits = [
        SplitRow(
            id=f"{row.id}-{'control' if control else 'split'}-{prototype}",
            participant_id=row.id,
            prototype=prototype,
            control=control,
            change=Split(prototype=prototype, labels=labels, method=method).model_dump(mode="json"),
        )
        for (prototype, control), labels in after.splits.items()
        if (prototype, control) not in before.splits
    ]
    transaction.add_all([stored, *splits])
    row.last_seen = moment
    return replace(record, answers=[*record.answers, stored], splits=[*record.splits, *splits])


def _note_progress(record: Record) -> None:
    row, session = record.row, record.session
    if row.status == "active":
        row.status, row.phase, row.steps = (
            session.status,
            session.progress.phase,
            len(session.given),
        )
