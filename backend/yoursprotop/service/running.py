"""The running service: a workspace, its workers and its jobs."""

import logging
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from yoursprotop.errors import Unavailable, UserError
from yoursprotop.jobs.workers import Workers
from yoursprotop.schemas.changes import Change, VersionRef
from yoursprotop.schemas.resources import Job, Model
from yoursprotop.service import models, versions
from yoursprotop.service.change_jobs import CHANGE, ChangeJobs
from yoursprotop.service.fit_jobs import FIT, FitJobs, FitRequest
from yoursprotop.service.jobs import Jobs, Kind
from yoursprotop.service.pictures import Pictures
from yoursprotop.service.studies.doorway import Doorway
from yoursprotop.service.studies.replay_jobs import STUDY_REPLAY, ReplayJobs
from yoursprotop.service.studies.split_jobs import STUDY_SPLIT, SplitJobs
from yoursprotop.settings import ServerSettings
from yoursprotop.store.tables import OWNER, JobRow, new_id
from yoursprotop.store.workspace import Workspace

log = logging.getLogger(__name__)
START_SECONDS = 300


class Service:
    def __init__(self, workspace: Workspace, settings: ServerSettings) -> None:
        self.workspace = workspace
        self.settings = settings
        self.pictures = Pictures(workspace.shelf)
        self.workers = Workers(workspace.shelf, workspace.links, settings.workers)
        self.changes = ChangeJobs(workspace, self.workers, settings.queued_changes)
        self.fits = FitJobs(workspace, self.workers, settings.queued_fits)
        self.study_splits = SplitJobs(workspace.database, self.workers, settings.queued_changes)
        self.doorway = Doorway()
        kinds: dict[str, Kind] = {
            CHANGE: self.changes,
            FIT: self.fits,
            STUDY_SPLIT: self.study_splits,
            STUDY_REPLAY: ReplayJobs(workspace, self.workers),
        }
        self.jobs = Jobs(workspace.database, kinds)

    def change(self, caller: str, parent: VersionRef, change: Change) -> Job:
        return self.jobs.submit(self.changes.prepare(caller, parent, change))

    def prepare_fit(self, name: str, base: str | None, seed: int) -> JobRow:
        """The job to submit once its zip has arrived."""
        ref = None if base is None else versions.find(self.workspace, OWNER, base)
        request = FitRequest(name=name, backbone=self.settings.backbone, seed=seed, base=ref)
        return self.fits.prepare(request, self.jobs.unfinished(FIT))

    def export(self, ref: VersionRef) -> Path:
        """A bundle that the caller deletes once it is sent."""
        file = self.workspace.downloads / f"{new_id()}.safetensors"
        self.workers.at(ref).export(file)
        return file

    def delete_model(self, model: Model) -> None:
        models.delete(self.workspace, model)
        self.workers.close_models()
        self.pictures.forget()


@contextmanager
def running(workspace: Workspace, settings: ServerSettings) -> Iterator[Service]:
    """Ready to serve, with the newest model warm. Ray must be up."""
    service = Service(workspace, settings)
    try:
        _sweep(service)
        if not service.workers.ready(START_SECONDS):
            raise Unavailable(f"Ray's workers did not start within {START_SECONDS} seconds.")
        for newest in models.models(workspace)[:1]:
            try:
                service.workers.warm(VersionRef(newest.id, newest.root_version))
            except (UserError, OSError) as error:
                log.warning("The model %r cannot be opened: %s", newest.name, error)
        service.jobs.resume()
        service.study_splits.resume(service.jobs)
        yield service
    finally:
        service.jobs.stop(service.workers.stop)


def _sweep(service: Service) -> None:
    """Remove the transfers that the last server left half done."""
    shutil.rmtree(service.workspace.downloads, ignore_errors=True)
    waiting = {job.id for job in service.jobs.unfinished(FIT)}
    for folder in service.workspace.uploads.glob("*"):
        if folder.name not in waiting:
            service.fits.upload(folder.name).discard()
