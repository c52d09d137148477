"""The running service: a workspace, its workers and its jobs."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlmodel import col

from yoursprotop.errors import Conflict
from yoursprotop.jobs.lane import Lane
from yoursprotop.jobs.pool import Pool
from yoursprotop.jobs.workers import Workers
from yoursprotop.schemas.changes import Change, VersionRef
from yoursprotop.schemas.resources import Job, Model
from yoursprotop.service import models, storage
from yoursprotop.service.change_jobs import ChangeJobs
from yoursprotop.service.change_requests import CHANGE, ChangeRequest
from yoursprotop.service.fit_jobs import FIT, FitJobs, FitRequest
from yoursprotop.service.job_kinds import Kind
from yoursprotop.service.jobs import Jobs
from yoursprotop.service.pictures import Pictures
from yoursprotop.service.rates import Rates
from yoursprotop.service.studies.doorway import Doorway
from yoursprotop.service.studies.replay_jobs import STUDY_REPLAY, ReplayJobs
from yoursprotop.service.studies.split_jobs import STUDY_SPLIT, SplitJobs
from yoursprotop.settings import ServerSettings
from yoursprotop.store.space import needing_room
from yoursprotop.store.tables import JobRow, new_id
from yoursprotop.store.workspace import Workspace

START_SECONDS = 60


class Service:
    def __init__(self, workspace: Workspace, settings: ServerSettings) -> None:
        limits = settings.limits
        self.workspace = workspace
        self.settings = settings
        self.pictures = Pictures(workspace.shelf)
        self.doorway = Doorway()
        self.rates = Rates(limits)
        self.pool = Pool(workspace.shelf, workspace.links, limits)
        self.workers = Workers(self.pool)
        # Members and participants share one lane, as they share the slots.
        changes = Lane(
            "changes",
            slots=lambda: len(self.pool.ready()),
            capacity=limits.queued_changes,
            party_capacity=limits.queued_changes_per_user,
            party_slots=limits.slots_per_user,
        )
        on_slots = (workspace, self.workers, changes, limits.change_seconds)
        self.study_splits = SplitJobs(*on_slots)
        self.fits = FitJobs(workspace, self.pool, limits)
        kinds: dict[str, Kind] = {
            CHANGE: ChangeJobs(*on_slots, limits.member_bytes),
            STUDY_SPLIT: self.study_splits,
            STUDY_REPLAY: ReplayJobs(*on_slots, limits.member_bytes),
            FIT: self.fits,
        }
        self.jobs = Jobs(workspace.database, kinds, self.pool.missing)

    def change(self, caller: str, parent: VersionRef, change: Change, key: str | None) -> Job:
        """Queue a change that the version can take."""
        request = ChangeRequest(parent=parent, change=change).model_dump(mode="json")
        if earlier := self.jobs.repeated(caller, key, request):
            return earlier
        with self.workspace.database.reading() as session:  # checked again once its size is known
            storage.require_room(session, caller, 1, self.settings.limits.member_bytes)
        self.workers.at(parent).check(change)
        row = JobRow(member_id=caller, kind=CHANGE, title=change.kind, request=request, key=key)
        return self.jobs.submit(row)

    def export(self, caller: str, ref: VersionRef) -> Path:
        """A bundle that the caller deletes once it is sent."""
        file = self.workspace.downloads / f"{new_id()}.safetensors"
        with needing_room(), self.workers.aside(caller, ref) as at:
            at.export(file)
        return file

    def delete_model(self, model: Model) -> None:
        for fit in self.jobs.unfinished(FIT):
            if (base := FitRequest.model_validate(fit.request).base) and base.model == model.id:
                raise Conflict(f"The fit of {fit.title!r} builds on this model. Cancel it first.")
        models.delete(self.workspace, model)
        with self.workspace.database.writing() as session:
            self.jobs.erase(session, col(JobRow.request)["parent", "model"].as_string() == model.id)
        self.workers.close_models()
        self.pictures.forget()


@contextmanager
def running(workspace: Workspace, settings: ServerSettings) -> Iterator[Service]:
    """Ready to serve, with the newest model warm on the nodes that are there. Ray must be up."""
    service = Service(workspace, settings)
    try:
        workspace.shelf.path.mkdir(exist_ok=True)
        for newest in models.models(workspace)[:1]:
            service.pool.likely = VersionRef(newest.id, newest.root_version)
        service.pool.start(on_change=service.jobs.dispatch)
        service.pool.wait_until_started(START_SECONDS)
        service.jobs.resume()
        service.study_splits.resume(service.jobs)
        _sweep(service)
        yield service
    finally:
        service.jobs.stop(service.pool.stop)


def _sweep(service: Service) -> None:
    """Remove the transfers that the last server left half done."""
    shutil.rmtree(service.workspace.downloads, ignore_errors=True)
    waiting = {job.id for job in service.jobs.unfinished(FIT)}
    for folder in service.workspace.uploads.glob("*"):
        if folder.name not in waiting:
            service.fits.upload(folder.name).discard()
