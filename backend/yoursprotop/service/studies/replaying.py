"""Versions made from a study's labels, when the owner asks for one."""

from yoursprotop.errors import Conflict
from yoursprotop.schemas.changes import Split
from yoursprotop.schemas.resources import Job
from yoursprotop.schemas.studies import Cohort
from yoursprotop.service.running import Service
from yoursprotop.service.studies import erasure, reporting
from yoursprotop.service.studies.records import OpenStudy, participant_in, records_of
from yoursprotop.service.studies.replay_jobs import STUDY_REPLAY, ReplayRequest
from yoursprotop.store.tables import OWNER, JobRow, new_id
from yoursprotop.study import results

WHO = {"people": "participant", "simulated": "simulated participant", "preview": "preview"}


def personal(service: Service, study: OpenStudy, participant: str) -> Job:
    """Asking again gives the same job, until the participant has made more splits."""
    with erasure.lock:
        with service.workspace.database.writing() as transaction:
            row = participant_in(transaction, study, participant)
            (record,) = records_of(transaction, study, [row])
            session = record.session
            made = {
                p: some for p, some in session.labelled.items() if session.ended.get((p, False))
            }
            if not made:
                raise Conflict("This participant has no finished split, so no model of their own.")
            id = f"{row.id}-model-{len(made)}"
            earlier = transaction.get(JobRow, id)
            if earlier and earlier.state in ("failed", "cancelled"):
                transaction.delete(earlier)
                earlier = None
        if earlier:
            return service.jobs.get(OWNER, id)
        summary = f"Splits by {WHO[row.cohort]} {row.id[:8]} in “{study.row.name}”"
        request = ReplayRequest(
            parent=study.ref, kind="personal", summary=summary, splits=_splits(study, made)
        )
        return _submit(service, id, request)


def consensus(service: Service, study: OpenStudy, cohort: Cohort) -> Job:
    sessions, _ = reporting.completed(service.workspace, study, cohort)
    agreed = results.consensus(list(study.materials.values()), sessions)
    if not agreed:
        raise Conflict(
            f"No prototype has a majority for a split among the {len(sessions)} who completed."
        )
    who = WHO[cohort] + ("s" if len(sessions) > 1 else "")
    summary = f"Consensus of {len(sessions)} {who} in “{study.row.name}”"
    request = ReplayRequest(
        parent=study.ref, kind="consensus", summary=summary, splits=_splits(study, agreed)
    )
    return _submit(service, new_id(), request)


def _splits(study: OpenStudy, labelled: dict[int, dict[int, str]]) -> list[Split]:
    method = study.protocol.method
    return [Split(prototype=one, labels=labels, method=method) for one, labels in labelled.items()]


def _submit(service: Service, id: str, request: ReplayRequest) -> Job:
    stored = request.model_dump(mode="json")
    row = JobRow(id=id, member_id=OWNER, kind=STUDY_REPLAY, title=request.kind, request=stored)
    return service.jobs.submit(row)
