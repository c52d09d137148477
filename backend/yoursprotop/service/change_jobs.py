"""A change to a version, as a job on a warm worker. The new version takes the job's id."""

from sqlmodel import Session

from yoursprotop.files import Document
from yoursprotop.jobs.lane import Lane
from yoursprotop.jobs.workers import Workers
from yoursprotop.schemas.changes import Change, Outcome, VersionRef
from yoursprotop.service import versions
from yoursprotop.service.jobs import Run
from yoursprotop.store.tables import JobRow
from yoursprotop.store.workspace import Workspace

CHANGE = "change"


class ChangeRequest(Document):
    parent: VersionRef
    change: Change


class ChangeJobs:
    def __init__(self, workspace: Workspace, workers: Workers, capacity: int) -> None:
        self.lane = Lane("changes", len(workers), capacity)
        self._workspace = workspace
        self._workers = workers

    def prepare(self, caller: str, parent: VersionRef, change: Change) -> JobRow:
        """The job for a change that the version can take."""
        self._workers.at(parent).check(change)
        request = ChangeRequest(parent=parent, change=change).model_dump(mode="json")
        return JobRow(member_id=caller, kind=CHANGE, title=change.kind, request=request)

    def run(self, run: Run) -> None:
        request = ChangeRequest.model_validate(run.request)
        with self._workers.making(run.id, request.parent) as parent:
            outcome = parent.apply(request.change, run.id)

        def publish(session: Session) -> Outcome:
            versions.record(session, run.member, request.parent, request.change.kind, outcome)
            return outcome

        run.finish(publish)

    def clean_up(self, run: Run, done: bool) -> None:
        if not done:
            model = ChangeRequest.model_validate(run.request).parent.model
            self._workspace.shelf.model(model).version(run.id).unlink(missing_ok=True)

    def progress(self, job: str) -> None:
        return None
