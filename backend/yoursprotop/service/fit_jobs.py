"""A model from an uploaded zip, as a Ray task. The new model takes the job's id."""

from contextlib import suppress

from yoursprotop.errors import Conflict, UserError
from yoursprotop.files import Document
from yoursprotop.jobs.lane import Lane
from yoursprotop.jobs.uploads import Upload, UploadedFit
from yoursprotop.jobs.workers import Workers
from yoursprotop.schemas.changes import VersionRef
from yoursprotop.schemas.resources import Progress
from yoursprotop.service import models
from yoursprotop.service.jobs import Run
from yoursprotop.store.tables import OWNER, JobRow
from yoursprotop.store.workspace import Workspace

FIT = "fit"


class FitRequest(Document):
    name: str
    backbone: str
    seed: int
    base: VersionRef | None


class FitJobs:
    def __init__(self, workspace: Workspace, workers: Workers, capacity: int) -> None:
        self.lane = Lane("fits", 1, capacity)
        self._workspace = workspace
        self._workers = workers

    def prepare(self, request: FitRequest, others: list[JobRow]) -> JobRow:
        """The job for a fit whose name no model and none of the `others` has."""
        models.require_free_name(self._workspace, request.name)
        if any(other.title == request.name for other in others):
            raise Conflict(f"A model named {request.name!r} is being fitted already.")
        described = request.model_dump(mode="json")
        return JobRow(member_id=OWNER, kind=FIT, title=request.name, request=described)

    def upload(self, job: str) -> Upload:
        return Upload(self._workspace.upload(job))

    def run(self, run: Run) -> None:
        asked, workspace = FitRequest.model_validate(run.request), self._workspace
        summary = "More photos for an earlier model's prototypes" if asked.base else models.FITTED
        with models.drafting(workspace, asked.name) as draft:
            fit = UploadedFit(self.upload(run.id), draft, asked.backbone, asked.seed, asked.base)
            self._workers.fit(fit, run.wanted)
            run.finish(
                lambda session: models.publish(session, workspace, run.id, asked.name, summary)
            )

    def clean_up(self, run: Run, done: bool) -> None:
        self.upload(run.id).discard()
        # Another fit may have taken the name, and with it the draft.
        with suppress(UserError), models.drafting(self._workspace, run.request["name"]) as draft:
            models.discard(draft)

    def progress(self, job: str) -> Progress | None:
        return self.upload(job).progress()
