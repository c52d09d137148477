"""A study's results and exports."""

from collections.abc import Iterator

from pydantic import BaseModel

from yoursprotop.schemas.studies import Cohort, ProtocolOptions
from yoursprotop.schemas.studies_results import StudyResults
from yoursprotop.service.studies.monitoring import status_of
from yoursprotop.service.studies.records import OpenStudy, Record, batches
from yoursprotop.spreadsheet import as_csv
from yoursprotop.store.workspace import Workspace
from yoursprotop.study import exports
from yoursprotop.study import results as statistics
from yoursprotop.study.session import Session


class Dataset(BaseModel):
    study: str
    version: str
    cohort: Cohort
    protocol: dict[str, object]
    codebook: list[exports.Column]
    results: StudyResults


def completed(workspace: Workspace, study: OpenStudy, cohort: Cohort) -> tuple[list[Session], int]:
    """The sessions that count, and how many joined."""
    sessions, joined = [], 0
    for batch in batches(workspace.database, study, cohort):
        sessions += [record.session for record in batch if record.row.status == "completed"]
        joined += len(batch)
    return sessions, joined


def results(workspace: Workspace, study: OpenStudy, cohort: Cohort) -> StudyResults:
    sessions, joined = completed(workspace, study, cohort)
    materials, longest = list(study.materials.values()), 60 * study.protocol.abandon_minutes
    return statistics.results(materials, sessions, joined, cohort, longest)


def answers_csv(workspace: Workspace, study: OpenStudy, cohort: Cohort) -> Iterator[str]:
    return as_csv(exports.Decision, _decisions(workspace, study, cohort))


def answers_json(workspace: Workspace, study: OpenStudy, cohort: Cohort) -> Iterator[str]:
    # It may be published while the study still pays for its codes.
    public = ProtocolOptions.model_fields.keys() - {"declined_code", "failed_code"}
    head = Dataset(
        study=study.row.name,
        version=study.ref.version,
        cohort=cohort,
        protocol=study.protocol.model_dump(mode="json", include=public),
        codebook=exports.CODEBOOK,
        results=results(workspace, study, cohort),
    )
    return exports.as_json(head, _decisions(workspace, study, cohort))


def payments_csv(workspace: Workspace, study: OpenStudy) -> Iterator[str]:
    def payment(record: Record) -> exports.Payment:
        row = record.row
        return exports.Payment(
            external_id=row.external_id,
            participant=row.id,
            status=status_of(study, row),
            code=study.code(row.status),
            joined=row.created.isoformat(timespec="seconds"),
            minutes=round((row.last_seen - row.created).total_seconds() / 60, 2),
        )

    people = batches(workspace.database, study, "people")
    return as_csv(exports.Payment, (map(payment, batch) for batch in people))


def _decisions(
    workspace: Workspace, study: OpenStudy, cohort: Cohort
) -> Iterator[Iterator[exports.Decision]]:
    for batch in batches(workspace.database, study, cohort):
        for record in batch:
            status = status_of(study, record.row)
            who = {"participant": record.row.id, "cohort": cohort, "status": status}
            yield exports.decisions(who, record.session, study.materials)
