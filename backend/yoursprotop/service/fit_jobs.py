"""A model from an uploaded zip, fitted across the cluster. The new model takes the job's id."""

from contextlib import suppress

from yoursprotop.errors import Conflict, UserError
from yoursprotop.files import Document
from yoursprotop.jobs.lane import Lane
from yoursprotop.jobs.pool import Pool
from yoursprotop.jobs.sharding import ShardedFit
from yoursprotop.jobs.uploads import Upload, UploadedFit
from yoursprotop.schemas.changes import VersionRef
from yoursprotop.schemas.resources import Progress
from yoursprotop.service import models
from yoursprotop.service.job_kinds import Run
from yoursprotop.settings import Limits
from yoursprotop.store.tables import JobRow
from yoursprotop.store.workspace import Workspace

FIT = "fit"


class FitRequest(Document):
    name: str
    backbone: str
    seed: int
    base: VersionRef | None


class FitJobs:
    def __init__(self, workspace: Workspace, pool: Pool, limits: Limits) -> None:
        # One at a time, since a fit spreads over every device.
        capacity = limits.queued_fits
        self.lane = Lane("fits", lambda: min(1, len(pool.ready())), capacity, capacity, 1)
        self.seconds = limits.fit_seconds
        self._workspace = workspace
        self._pool = pool

    def require_free_name(self, name: str, unfinished: list[JobRow]) -> None:
        models.require_free_name(self._workspace, name)
        if any(job.title == name for job in unfinished):
            raise Conflict(f"A model named {name!r} is being fitted already.")

    def upload(self, job: str) -> Upload:
        return Upload(self._workspace.upload(job))

    def run(self, run: Run) -> None:
        asked, workspace = FitRequest.model_validate(run.request), self._workspace
        summary = "More photos for an earlier model's prototypes" if asked.base else models.FITTED
        with models.drafting(workspace, asked.name) as draft:
            fit = UploadedFit(self.upload(run.id), draft, asked.backbone, asked.seed, asked.base)
            ShardedFit(self._pool, workspace.shelf, fit, run.attempt).run()
            run.finish(
                lambda session: models.publish(session, workspace, run.id, asked.name, summary)
            )

    def clean_up(self, run: Run, done: bool) -> None:
        started = self.progress(run) is not None
        self.upload(run.id).discard()
        if not started:  # the draft of that name is some other fit's, which may yet resume
            return
        # Another fit may have taken the name since, and with it the draft.
        with suppress(UserError), models.drafting(self._workspace, run.request["name"]) as draft:
            models.discard(draft)

    def progress(self, run: Run) -> Progress | None:
        return self.upload(run.id).progress()
