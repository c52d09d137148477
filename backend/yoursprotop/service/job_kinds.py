"""What a kind of job provides, and what it is handed for each attempt."""

from collections.abc import Callable, Mapping
from typing import Any, Protocol

from pydantic import BaseModel
from sqlmodel import Session

from yoursprotop.jobs.attempt import Attempt
from yoursprotop.jobs.lane import Lane
from yoursprotop.progress import Unwanted
from yoursprotop.schemas.resources import Progress
from yoursprotop.store.database import Database
from yoursprotop.store.tables import JobRow


class Run:
    """One attempt at a job, as its kind sees it."""

    def __init__(self, database: Database, row: JobRow, wanted: Callable[[], bool]) -> None:
        self.id = row.id
        self.member = row.member_id
        self.request: Mapping[str, Any] = row.request
        self.attempt = Attempt(row.id, wanted)
        self.failure: str | None = None
        self._database = database

    def finish(self, publish: Callable[[Session], BaseModel]) -> None:
        """Store the result and end the job in one transaction, unless it was cancelled."""
        with self._database.writing() as session:
            row = session.get(JobRow, self.id)
            if row is None or row.state != "running":  # a withdrawal deletes a person's jobs
                raise Unwanted
            row.result = publish(session).model_dump(mode="json")
            row.placement = self.attempt.placement.model_dump() if self.attempt.placement else None
            row.state = "done"


class Kind(Protocol):
    lane: Lane
    seconds: float  # the time limit of one attempt

    def is_long(self, request: Mapping[str, Any]) -> bool:
        """Whether the job makes many splits. One person's such jobs run one at a time."""

    def run(self, run: Run) -> None:
        """Do the work, and call `run.finish`. May be called again after a fault."""

    def clean_up(self, run: Run, done: bool) -> None:
        """Remove what an ended job no longer needs."""

    def progress(self, run: Run) -> Progress | None: ...
