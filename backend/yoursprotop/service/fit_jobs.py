"""A model from an uploaded zip, made on the cluster. The new model takes the job's id."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from yoursprotop.errors import Conflict, UserError
from yoursprotop.files import Document
from yoursprotop.jobs.lane import Lane
from yoursprotop.jobs.pool import Pool
from yoursprotop.jobs.sharding import ShardedFit
from yoursprotop.jobs.uploads import Upload, UploadedFit
from yoursprotop.schemas.changes import VersionRef
from yoursprotop.schemas.resources import Job, Progress
from yoursprotop.schemas.training import TrainingOptions
from yoursprotop.service import models
from yoursprotop.service.job_kinds import Run
from yoursprotop.service.jobs import Jobs
from yoursprotop.service.studies.erasure import require_lasting
from yoursprotop.settings import Limits
from yoursprotop.store import space
from yoursprotop.store.tables import OWNER, JobRow
from yoursprotop.store.workspace import Workspace

FIT = "fit"


class FitRequest(Document):
    name: str
    backbone: str
    seed: int
    base: VersionRef | None
    training: TrainingOptions | None = None

    @property
    def summary(self) -> str:
        if self.base:
            return "More photos for an earlier model's prototypes"
        return models.TRAINED if self.training else models.FITTED


class FitJobs:
    def __init__(self, workspace: Workspace, pool: Pool, limits: Limits) -> None:
        # One at a time, since a fit spreads over every device.
        capacity = limits.queued_fits
        self.lane = Lane("fits", lambda: min(1, len(pool.ready())), capacity, capacity, 1)
        self.seconds = limits.fit_seconds
        self._workspace = workspace
        self._pool = pool

    def prepare(self, jobs: Jobs, asked: FitRequest, key: str | None) -> JobRow | Job:
        """The job to submit once its zip has arrived, or the one that this key made before."""
        request = asked.model_dump(mode="json")
        if earlier := jobs.repeated(OWNER, key, request):
            return earlier
        with self._workspace.database.reading() as session:
            require_lasting(session, asked.base.version if asked.base else None)
        self.require_free_name(asked.name, jobs.unfinished(FIT))
        self.lane.require_room(OWNER)
        return JobRow(member_id=OWNER, kind=FIT, title=asked.name, request=request, key=key)

    def require_free_name(self, name: str, unfinished: list[JobRow]) -> None:
        models.require_free_name(self._workspace, name)
        if any(job.title == name for job in unfinished):
            raise Conflict(f"A model named {name!r} is being fitted already.")

    def upload(self, job: str) -> Upload:
        return Upload(self._workspace.upload(job))

    def is_long(self, request: Mapping[str, Any]) -> bool:
        return True

    def run(self, run: Run) -> None:
        asked, workspace = FitRequest.model_validate(run.request), self._workspace
        upload, summary = self.upload(run.id), asked.summary
        try:
            with models.building(workspace, run.id, asked.name) as draft:
                fit = UploadedFit(
                    upload, draft, asked.backbone, asked.seed, asked.base, asked.training
                )
                ShardedFit(self._pool, workspace.shelf, fit, run.attempt).run()
                run.finish(
                    lambda session: models.publish(session, workspace, run.id, asked.name, summary)
                )
        except Exception as error:
            if space.is_full(error):  # or there would be no room to store that the job failed
                self._discard_draft(asked.name)
            raise

    def clean_up(self, run: Run, done: bool) -> None:
        started = self.progress(run) is not None
        self.upload(run.id).discard()
        if started:  # else the draft of that name is some other fit's, which may yet resume
            self._discard_draft(run.request["name"])

    def progress(self, run: Run) -> Progress | None:
        return self.upload(run.id).progress()

    def _discard_draft(self, name: str) -> None:
        # Another fit may have taken the name since, and with it the draft.
        with suppress(UserError), models.drafting(self._workspace, name) as draft:
            models.discard(draft)
