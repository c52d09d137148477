"""Jobs that make a version on a warm worker. The new version takes the job's id."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from sqlmodel import Session

from yoursprotop.jobs.lane import Lane
from yoursprotop.jobs.workers import Workers
from yoursprotop.schemas.changes import Outcome, VersionRef
from yoursprotop.schemas.resources import Progress
from yoursprotop.service import storage, versions
from yoursprotop.service.change_requests import ChangeRequest
from yoursprotop.service.job_kinds import Run
from yoursprotop.store.workspace import Workspace

if TYPE_CHECKING:
    from yoursprotop.engine.operations import Operations


class VersionJobs:
    """What the kinds share whose request has a `parent`."""

    def __init__(
        self, workspace: Workspace, workers: Workers, lane: Lane, seconds: float, quota: int
    ) -> None:
        self.lane = lane
        self.seconds = seconds
        self._workspace = workspace
        self._workers = workers
        self._quota = quota

    def make(
        self, run: Run, parent: VersionRef, kind: str, work: Callable[["Operations"], Outcome]
    ) -> None:
        with self._workers.making(run.attempt, run.id, parent) as operations:
            outcome = work(operations)
        size = versions.file_size(self._workspace, parent.model, outcome.version)

        def publish(session: Session) -> Outcome:
            storage.require_room(session, run.member, size, self._quota)
            versions.record(session, run.member, parent, kind, outcome, size)
            return outcome

        run.finish(publish)

    def clean_up(self, run: Run, done: bool) -> None:
        if not done:
            model = self._workspace.shelf.model(run.request["parent"]["model"])
            model.version(run.id).unlink(missing_ok=True)
            if not model.catalog.exists():  # it was deleted, and this job made its folder again
                with suppress(OSError):
                    model.version(run.id).parent.rmdir()
                    model.path.rmdir()

    def progress(self, run: Run) -> Progress | None:
        return run.attempt.progress


class ChangeJobs(VersionJobs):
    def is_long(self, request: Mapping[str, Any]) -> bool:
        return bool(request["change"]["kind"] == "auto_split")

    def run(self, run: Run) -> None:
        asked = ChangeRequest.model_validate(run.request)
        self.make(run, asked.parent, asked.change.kind, lambda at: at.apply(asked.change, run.id))
