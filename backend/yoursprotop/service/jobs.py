"""Jobs: stored before they are accepted, ended exactly once, and taken up after a restart."""

import logging
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from typing import Any, Protocol

from pydantic import BaseModel
from sqlmodel import Session, col, select

from yoursprotop.errors import NotFound, UserError, in_words
from yoursprotop.jobs.lane import Lane
from yoursprotop.schemas.base import Page, Window
from yoursprotop.schemas.resources import Job, Progress
from yoursprotop.store.database import Database
from yoursprotop.store.tables import JobRow

log = logging.getLogger(__name__)
UNFINISHED = ("queued", "running")

Publish = Callable[[Session], BaseModel]


class Unwanted(Exception):
    """The job was cancelled, or the server is stopping."""


class Run:
    """One attempt at a job, as its kind sees it."""

    def __init__(self, jobs: "Jobs", row: JobRow) -> None:
        self.id = row.id
        self.member = row.member_id
        self.request: Mapping[str, Any] = row.request
        self._jobs = jobs

    def wanted(self) -> bool:
        return not self._jobs.stopping and self._jobs.is_pending(self.id)

    def finish(self, publish: Publish) -> None:
        """Store the result and end the job in one transaction, unless it was cancelled."""
        with self._jobs.database.writing() as session:
            row = session.get(JobRow, self.id)  # a participant's withdrawal deletes their jobs
            if row is None or row.state != "running":
                raise Unwanted
            row.result = publish(session).model_dump(mode="json")
            row.state = "done"


class Kind(Protocol):
    lane: Lane

    def run(self, run: Run) -> None:
        """Do the work, and call `run.finish`. May be called again after a restart."""

    def clean_up(self, run: Run, done: bool) -> None:
        """Remove what an ended job no longer needs."""

    def progress(self, job: str) -> Progress | None: ...


class Jobs:
    def __init__(self, database: Database, kinds: Mapping[str, Kind]) -> None:
        self.database = database
        self.stopping = False
        self._kinds = kinds
        self._pending: dict[str, Future[None]] = {}

    def submit(self, row: JobRow) -> Job:
        with self._kinds[row.kind].lane.reserving(row.id), self.database.writing() as session:
            session.add(row)
        accepted = self._described(row)
        self._start(row)
        return accepted

    def resume(self) -> None:
        """Queue again what the last server accepted and did not end."""
        with self.database.writing() as session:
            rows = self._unfinished(session)
            for row in rows:
                row.state = "queued"
        for row in rows:
            self._start(row)

    def unfinished(self, kind: str) -> list[JobRow]:
        with self.database.reading() as session:
            return [row for row in self._unfinished(session) if row.kind == kind]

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

    def cancel(self, caller: str, id: str) -> Job:
        with self.database.writing() as session:
            row = _own(session, caller, id)
            before = row.state
            if before in UNFINISHED:
                row.state = "cancelled"
        self._ended(row)
        if before == "queued":
            self._kinds[row.kind].clean_up(Run(self, row), done=False)
        return self._described(row)

    def is_pending(self, id: str) -> bool:
        return id in self._pending

    def ending(self, id: str) -> Future[None] | None:
        """Resolves when the job ends; None if it has."""
        return self._pending.get(id)

    def stop(self, interrupt: Callable[[], None]) -> None:
        """Leave unfinished jobs for the next start. `interrupt` breaks off the running ones."""
        self.stopping = True
        for kind in self._kinds.values():
            kind.lane.stop(wait=False)
        interrupt()
        for kind in self._kinds.values():
            kind.lane.stop(wait=True)

    def _start(self, row: JobRow) -> None:
        ending: Future[None] = Future()
        ending.set_running_or_notify_cancel()  # so that a waiter who gives up cannot cancel it
        self._pending[row.id] = ending
        self._kinds[row.kind].lane.start(row.id, lambda: self._run(row))

    def _run(self, row: JobRow) -> None:
        kind, run, done = self._kinds[row.kind], Run(self, row), False
        try:
            if not self._advance(row.id, "queued", "running"):
                return
            try:
                kind.run(run)
                done = True
            except Exception as error:
                if self.stopping:
                    return
                if run.wanted() and not isinstance(error, UserError | Unwanted):
                    log.exception("Job %s failed", row.id)
                self._advance(row.id, "running", "failed", in_words(error))
            kind.clean_up(run, done)
        except Exception:
            log.exception("Job %s could not be ended; the next start takes it up", row.id)
        finally:
            self._ended(row)

    def _advance(self, id: str, before: str, after: str, error: str | None = None) -> bool:
        with self.database.writing() as session:
            row = session.get(JobRow, id)
            if row is None or row.state != before:
                return False
            row.state, row.error = after, error
        return True

    def _ended(self, row: JobRow) -> None:
        self._kinds[row.kind].lane.leave(row.id)
        if ending := self._pending.pop(row.id, None):
            ending.set_result(None)

    def _described(self, row: JobRow) -> Job:
        progress = self._kinds[row.kind].progress(row.id) if row.state == "running" else None
        return Job.model_validate({**row.model_dump(), "progress": progress})

    @staticmethod
    def _unfinished(session: Session) -> list[JobRow]:
        query = select(JobRow).where(col(JobRow.state).in_(UNFINISHED))
        return list(session.exec(query.order_by(col(JobRow.created))))


def _own(session: Session, caller: str, id: str) -> JobRow:
    row = session.get(JobRow, id)
    if row is None or row.member_id != caller:
        raise NotFound(f"There is no job {id!r}.")
    return row
