"""A participant's split, as a job. It gives two galleries, and saves no version."""

import logging
import threading
from collections.abc import Iterable, Mapping
from typing import Any

from sqlmodel import Session, col, select

from yoursprotop.errors import Busy
from yoursprotop.files import Document
from yoursprotop.jobs.lane import Lane
from yoursprotop.jobs.workers import Workers
from yoursprotop.progress import Unwanted
from yoursprotop.schemas.changes import Outcome, Split, VersionRef
from yoursprotop.schemas.studies_materials import Trial
from yoursprotop.service.job_kinds import Run
from yoursprotop.service.jobs import Jobs
from yoursprotop.store.study_tables import ParticipantRow, SplitRow, StudyRow
from yoursprotop.store.tables import STUDIES, JobRow, now
from yoursprotop.store.workspace import Workspace

log = logging.getLogger(__name__)
STUDY_SPLIT = "study_split"


class SplitRequest(Document):
    parent: VersionRef


class SplitJobs:
    def __init__(self, workspace: Workspace, workers: Workers, lane: Lane, seconds: float) -> None:
        self.lane = lane
        self.seconds = seconds
        self.started = now()
        self._database = workspace.database
        self._workers = workers
        self._submitting = threading.Lock()

    def submit(self, jobs: Jobs, parent: VersionRef, splits: Iterable[SplitRow]) -> None:
        """Give each stored split its job, if it has none. What cannot be queued stays pending."""
        for split in splits:
            if jobs.is_pending(split.id):
                continue
            row = JobRow(
                id=split.id,
                member_id=STUDIES,
                party=split.participant_id,
                kind=STUDY_SPLIT,
                title="split",
                request=SplitRequest(parent=parent).model_dump(mode="json"),
            )
            try:
                with self._submitting:
                    if self._lacks_job(split.id):
                        jobs.submit(row)
            except Busy:
                return
            except Exception:
                log.exception("Split %s could not be queued", split.id)

    def resume(self, jobs: Jobs) -> None:
        """Queue the splits that the last server stored and had not queued."""
        query = (
            select(SplitRow, StudyRow.model_id, StudyRow.version_id)
            .join(ParticipantRow, col(ParticipantRow.id) == SplitRow.participant_id)
            .join(StudyRow)
            .where(SplitRow.state == "pending")
            .order_by(col(SplitRow.created))
        )
        with self._database.reading() as session:
            pending = session.exec(query).all()
        for split, model, version in pending:
            self.submit(jobs, VersionRef(model, version), [split])

    def is_long(self, request: Mapping[str, Any]) -> bool:
        return False

    def run(self, run: Run) -> None:
        request = SplitRequest.model_validate(run.request)
        with self._database.reading() as session:
            split = session.get(SplitRow, run.id)
        if split is None or split.state != "pending":
            raise Unwanted
        with self._workers.making(run.attempt, run.id, request.parent) as parent:
            trial = parent.trial(Split.model_validate(split.change))

        def publish(session: Session) -> Outcome:
            end(session, run.id, trial)
            summary = f"Tried a split of prototype {split.prototype}"
            return Outcome(version=request.parent.version, summary=summary)

        run.finish(publish)

    def clean_up(self, run: Run, done: bool) -> None:
        if run.failure:
            with self._database.writing() as session:
                end(session, run.id, error=run.failure)

    def progress(self, run: Run) -> None:
        return None

    def _lacks_job(self, id: str) -> bool:
        with self._database.reading() as session:
            stored = select(SplitRow.id, JobRow.id).outerjoin(JobRow, col(JobRow.id) == SplitRow.id)
            found = session.exec(stored.where(SplitRow.id == id)).first()
        return found is not None and found[1] is None


def end(session: Session, id: str, trial: Trial | None = None, error: str | None = None) -> None:
    """Only the first ending counts, since the participant's later steps rest on it."""
    split = session.get(SplitRow, id)
    if split is not None and split.state == "pending":
        split.state, split.error = "done" if trial else "failed", error
        split.trial = trial.model_dump(mode="json") if trial else None
