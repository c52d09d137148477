from collections.abc import Iterable
from typing import Any

from fastapi import APIRouter
from fastapi.responses import StreamingResponse

from yoursprotop.api.dependencies import OWNER_ONLY, ServiceDep
from yoursprotop.api.routers.studies import CohortQuery, StudyDep
from yoursprotop.schemas.studies import Cohort
from yoursprotop.schemas.studies_results import StudyResults
from yoursprotop.service.studies import reporting
from yoursprotop.spreadsheet import as_csv
from yoursprotop.study import exports

router = APIRouter(prefix="/studies/{study}", tags=["studies"], dependencies=[OWNER_ONLY])

MEDIA_TYPES = {
    "csv": "text/csv",
    "json": "application/json",
    "md": "text/markdown",
    "tex": "text/x-tex",
}


def _documented(suffix: str) -> dict[str, Any]:
    schema = {"type": "object"} if suffix == "json" else {"type": "string", "format": "binary"}
    content = {MEDIA_TYPES[suffix]: {"schema": schema}}
    return {"response_class": StreamingResponse, "responses": {200: {"content": content}}}


def _download(name: str, pieces: Iterable[str], cohort: Cohort = "people") -> StreamingResponse:
    marked = name if cohort == "people" else f"{cohort}-{name}"
    headers = {"Content-Disposition": f'attachment; filename="{marked}"'}
    return StreamingResponse(pieces, 200, headers, MEDIA_TYPES[name.partition(".")[2]])


@router.get("/results")
def get_results(
    study: StudyDep, service: ServiceDep, cohort: CohortQuery = "people"
) -> StudyResults:
    """The paper's Table 2, overall and for each prototype."""
    return reporting.results(service.workspace, study, cohort)


@router.get("/answers.csv", **_documented("csv"))
def download_answers(
    study: StudyDep, service: ServiceDep, cohort: CohortQuery = "people"
) -> StreamingResponse:
    """One row for each decision, with no platform's id."""
    return _download("answers.csv", reporting.answers_csv(service.workspace, study, cohort), cohort)


@router.get("/answers.json", **_documented("json"))
def download_dataset(
    study: StudyDep, service: ServiceDep, cohort: CohortQuery = "people"
) -> StreamingResponse:
    """The same rows, with the protocol, the codebook and the results."""
    pieces = reporting.answers_json(service.workspace, study, cohort)
    return _download("answers.json", pieces, cohort)


@router.get("/codebook.csv", **_documented("csv"))
def download_codebook(study: StudyDep) -> StreamingResponse:
    """What each column of the answers means."""
    return _download("codebook.csv", as_csv(exports.Column, [exports.CODEBOOK]))


@router.get("/payments.csv", **_documented("csv"))
def download_payments(study: StudyDep, service: ServiceDep) -> StreamingResponse:
    """Each person's id on their platform, with how their study ended."""
    return _download("payments.csv", reporting.payments_csv(service.workspace, study))


@router.get("/table.md", **_documented("md"))
def download_markdown_table(
    study: StudyDep, service: ServiceDep, cohort: CohortQuery = "people"
) -> StreamingResponse:
    results = reporting.results(service.workspace, study, cohort)
    return _download("table.md", [exports.as_markdown(study.row.name, results)], cohort)


@router.get("/table.tex", **_documented("tex"))
def download_latex_table(
    study: StudyDep, service: ServiceDep, cohort: CohortQuery = "people"
) -> StreamingResponse:
    results = reporting.results(service.workspace, study, cohort)
    return _download("table.tex", [exports.as_latex(study.row.name, results)], cohort)
