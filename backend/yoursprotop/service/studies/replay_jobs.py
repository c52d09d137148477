"""A personal or consensus model, as a job. The new version is the owner's, with the job's id."""

from collections.abc import Mapping
from typing import Any, Literal

from yoursprotop.files import Document
from yoursprotop.schemas.changes import Split, VersionRef
from yoursprotop.service.change_jobs import VersionJobs
from yoursprotop.service.job_kinds import Run

STUDY_REPLAY = "study_replay"


class ReplayRequest(Document):
    parent: VersionRef
    kind: Literal["personal", "consensus"]
    summary: str
    splits: list[Split]


class ReplayJobs(VersionJobs):
    def is_long(self, request: Mapping[str, Any]) -> bool:
        return True

    def run(self, run: Run) -> None:
        asked = ReplayRequest.model_validate(run.request)
        self.make(
            run, asked.parent, asked.kind, lambda at: at.replay(asked.splits, asked.summary, run.id)
        )
