"""A personal or consensus model, as a job. The new version is the owner's, with the job's id."""

from typing import Literal

from sqlmodel import Session

from yoursprotop.files import Document
from yoursprotop.jobs.lane import Lane
from yoursprotop.jobs.workers import Workers
from yoursprotop.schemas.changes import Outcome, Split, VersionRef
from yoursprotop.service import versions
from yoursprotop.service.jobs import Run
from yoursprotop.store.workspace import Workspace

STUDY_REPLAY = "study_replay"
CAPACITY = 200


class ReplayRequest(Document):
    parent: VersionRef
    kind: Literal["personal", "consensus"]
    summary: str
    splits: list[Split]


class ReplayJobs:
    def __init__(self, workspace: Workspace, workers: Workers) -> None:
        # One at a time, so that participants' splits keep the other workers.
        self.lane = Lane("study models", 1, CAPACITY)
        self._workspace = workspace
        self._workers = workers

    def run(self, run: Run) -> None:
        request = ReplayRequest.model_validate(run.request)
        with self._workers.making(run.id, request.parent) as parent:
            outcome = parent.replay(request.splits, request.summary, run.id)

        def publish(session: Session) -> Outcome:
            versions.record(session, run.member, request.parent, request.kind, outcome)
            return outcome

        run.finish(publish)

    def clean_up(self, run: Run, done: bool) -> None:
        if not done:
            model = ReplayRequest.model_validate(run.request).parent.model
            self._workspace.shelf.model(model).version(run.id).unlink(missing_ok=True)

    def progress(self, job: str) -> None:
        return None
