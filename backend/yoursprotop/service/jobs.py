"""Jobs: stored before they are accepted, ended exactly once, and taken up after any fault."""

import logging
import time
from collections.abc import Callable, Mapping
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import ColumnElement, event
from sqlmodel import Session, col, delete, select

from yoursprotop.errors import Conflict, NotFound, UserError, in_words
from yoursprotop.jobs.attempt import WorkerLost
from yoursprotop.jobs.lane import Work
from yoursprotop.progress import Unwanted
from yoursprotop.schemas.base import Page, Window
from yoursprotop.schemas.cluster import Failure
from yoursprotop.schemas.resources import Job
from yoursprotop.service.job_kinds import Kind, Run
from yoursprotop.store.database import Database
from yoursprotop.store.space import needing_room
from yoursprotop.store.tables import JobRow

log = logging.getLogger(__name__)
UNFINISHED = ("queued", "running")
MOST_ATTEMPTS = 4
PAUSE_SECONDS = 1  # after a loss, for the pool to notice what else went with it
SHOWN_FAILURES = 20


@dataclass
class _Pending:
    row: JobRow
    ending: Future[None] = field(default_factory=Future)
    attempts: int = 0
    run: Run | None = None
    held_up: str | None = None  # why its state cannot be stored just now


class Jobs:
    def __init__(
        self, database: Database, kinds: Mapping[str, Kind], missing: Callable[[], str | None]
    ) -> None:
        """`missing` says why no job can run, if none can."""
        self.database = database
        self.stopping = False
        self.lanes = list(dict.fromkeys(kind.lane for kind in kinds.values()))
        self._kinds = kinds
        self._missing = missing
        self._pending: dict[str, _Pending] = {}

    def submit(self, row: JobRow) -> Job:
        """Accept a job, or give back the one that has its idempotency key already."""
        with (
            self._kinds[row.kind].lane.reserving(row.id, row.turn),
            self.database.writing() as session,
        ):
            earlier = _with_key(session, row.member_id, row.key)
            if earlier is None:
                session.add(row)
        if earlier:
            self._kinds[row.kind].lane.leave(row.id)
            self._clean_up(row)
            return self._repeat_of(earlier, row.request)
        accepted = self._described(row)
        self.start(row)
        return accepted

    def repeated(self, caller: str, key: str | None, request: Mapping[str, Any]) -> Job | None:
        """The job that an earlier call with this key made."""
        if key is None:
            return None
        with self.database.reading() as session:
            earlier = _with_key(session, caller, key)
        return self._repeat_of(earlier, request) if earlier else None

    def start(self, row: JobRow) -> None:
        """Queue a job that is stored already."""
        pending = self._pending[row.id] = _Pending(row)
        pending.ending.set_running_or_notify_cancel()  # so that no waiter can cancel it
        self._enqueue(pending)

    def resume(self) -> None:
        """Queue again what the last server accepted and did not end."""
        with self.database.writing() as session:
            rows = _unfinished(session)
            for row in rows:
                row.state = "queued"
        for row in rows:
            self.start(row)

    def dispatch(self) -> None:
        for lane in self.lanes:
            lane.dispatch()

    def unfinished(self, kind: str) -> list[JobRow]:
        return [one.row for one in list(self._pending.values()) if one.row.kind == kind]

    def get(self, caller: str, id: str) -> Job:
        with self.database.reading() as session:
            return self._described(_own(session, caller, id))

    def recent(self, caller: str, kind: str | None, window: Window) -> Page[Job]:
        query = (
            select(JobRow).where(JobRow.member_id == caller).order_by(col(JobRow.created).desc())
        )
        query = query.where(JobRow.kind == kind) if kind else query
        with self.database.reading() as session:
            rows = session.exec(query.limit(window.start + window.limit + 1)).all()
        return window.page(rows, self._described)

    def failures(self) -> list[Failure]:
        query = select(JobRow).where(JobRow.state == "failed").order_by(col(JobRow.created).desc())
        with self.database.reading() as session:
            rows = session.exec(query.limit(SHOWN_FAILURES))
            return [
                Failure(job=r.id, title=r.title, error=r.error or "", created=r.created)
                for r in rows
            ]

    def cancel(self, caller: str, id: str) -> Job:
        with self.database.writing() as session:
            row = _own(session, caller, id)
            before = row.state
            if before in UNFINISHED:
                row.state = "cancelled"
        self._ended(row)
        if before == "queued":
            self._clean_up(row)
        return self._described(row)

    def erase(self, session: Session, which: ColumnElement[bool]) -> None:
        """Delete these jobs, whose requests hold people's labels. They stop as it commits."""
        erased = session.exec(delete(JobRow).where(which).returning(col(JobRow.id))).all()

        def stop(_: Session) -> None:
            for (id,) in erased:
                if pending := self._pending.get(id):
                    self._ended(pending.row)

        event.listen(session, "after_commit", stop)

    def is_pending(self, id: str) -> bool:
        return id in self._pending

    def ending(self, id: str) -> Future[None] | None:
        """Resolves when the job ends; None if it has."""
        pending = self._pending.get(id)
        return pending.ending if pending else None

    def release_waiters(self) -> None:
        """Have everyone who waits for a job answered now, with its state as it is."""
        for pending in list(self._pending.values()):
            _resolve(pending.ending)

    def stop(self, interrupt: Callable[[], None]) -> None:
        """Leave unfinished jobs for the next start. `interrupt` breaks off the running ones."""
        self.stopping = True
        for lane in self.lanes:
            lane.stop(wait=False)
        interrupt()
        for lane in self.lanes:
            lane.stop(wait=True)

    def _enqueue(self, pending: _Pending) -> None:
        row, kind = pending.row, self._kinds[pending.row.kind]
        work = Work(row.turn, lambda: self._run(pending), long=kind.is_long(row.request))
        kind.lane.enqueue(row.id, work)

    def _run(self, pending: _Pending) -> None:
        again = False
        try:
            again = self._advance(pending.row.id, "queued", "running") and self._attempt(pending)
        except Exception as error:
            if pending.held_up is None:
                log.exception("The state of job %s could not be stored", pending.row.id)
            pending.held_up = in_words(error)
            again = self._recovered(pending)
        if again:
            self._enqueue(pending)
        else:
            self._ended(pending.row)

    def _attempt(self, pending: _Pending) -> bool:
        """Says whether the job is queued again."""
        row, kind = pending.row, self._kinds[pending.row.kind]
        deadline = time.monotonic() + kind.seconds

        def wanted() -> bool:
            return not self.stopping and self.is_pending(row.id) and time.monotonic() < deadline

        run = pending.run = Run(self.database, row, wanted)
        pending.attempts, pending.held_up = pending.attempts + 1, None
        try:
            with needing_room():
                kind.run(run)
        except Exception as error:
            if self.stopping:
                return False
            if isinstance(error, WorkerLost) and wanted() and pending.attempts < MOST_ATTEMPTS:
                time.sleep(PAUSE_SECONDS)
                if self._advance(row.id, "running", "queued"):
                    return True
            run.failure = _reason(error, kind, row)
            self._advance(row.id, "running", "failed", run.failure)
            log.info("Job %s ended with no result", row.id, extra={"facts": {"kind": row.kind}})
            # A commit can go through although its answer is lost, and then the result must stay.
            kind.clean_up(run, done=self._advance(row.id, "done", "done"))
        else:
            log.info("Job %s is done", row.id, extra={"facts": {"kind": row.kind}})
            kind.clean_up(run, done=True)
        return False

    def _recovered(self, pending: _Pending) -> bool:
        """Wait for the database to come back, and say whether the job has still to run."""
        id = pending.row.id
        while not self.stopping:
            time.sleep(PAUSE_SECONDS)
            try:
                if pending.attempts >= MOST_ATTEMPTS:
                    self._advance(id, "running", "failed", "The job's result could not be stored.")
                self._advance(id, "running", "queued")
                return self._advance(id, "queued", "queued")
            except Exception:
                continue
        return False

    def _advance(self, id: str, before: str, after: str, error: str | None = None) -> bool:
        with self.database.writing() as session:
            row = session.get(JobRow, id)
            if row is None or row.state != before:
                return False
            row.state, row.error = after, error
        return True

    def _clean_up(self, row: JobRow) -> None:
        self._kinds[row.kind].clean_up(Run(self.database, row, lambda: False), done=False)

    def _ended(self, row: JobRow) -> None:
        self._kinds[row.kind].lane.leave(row.id)
        if pending := self._pending.pop(row.id, None):
            _resolve(pending.ending)

    def _repeat_of(self, earlier: JobRow, request: Mapping[str, Any]) -> Job:
        if earlier.request != request:
            raise Conflict("This Idempotency-Key was used for a different request. Use a new one.")
        return self._described(earlier)

    def _described(self, row: JobRow) -> Job:
        pending = self._pending.get(row.id)
        run = pending.run if pending and row.state == "running" else None
        held_up = pending.held_up if pending else None
        live = {
            "progress": self._kinds[row.kind].progress(run) if run else None,
            "missing": (held_up or self._missing()) if row.state in UNFINISHED else None,
        }
        return Job.model_validate({**row.model_dump(), **live})


def _resolve(ending: Future[None]) -> None:
    with suppress(InvalidStateError):
        ending.set_result(None)


def _reason(error: Exception, kind: Kind, row: JobRow) -> str:
    if isinstance(error, Unwanted):  # a cancelled job has ended already, and keeps no reason
        return f"The job took longer than its limit of {kind.seconds:g} seconds."
    if not isinstance(error, UserError):
        log.error("Job %s failed", row.id, exc_info=error)
    return in_words(error)


def _unfinished(session: Session) -> list[JobRow]:
    query = select(JobRow).where(col(JobRow.state).in_(UNFINISHED))
    return list(session.exec(query.order_by(col(JobRow.created))))


def _with_key(session: Session, caller: str, key: str | None) -> JobRow | None:
    query = select(JobRow).where(JobRow.member_id == caller, JobRow.key == key)
    return None if key is None else session.exec(query).first()


def _own(session: Session, caller: str, id: str) -> JobRow:
    row = session.get(JobRow, id)
    if row is None or row.member_id != caller:
        raise NotFound(f"There is no job {id!r}.")
    return row
