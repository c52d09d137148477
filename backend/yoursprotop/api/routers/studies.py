from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request

from yoursprotop.api import dry_runs
from yoursprotop.api.dependencies import OWNER_ONLY, ServiceDep, WindowDep
from yoursprotop.api.waiting import NOT_YET, WaiterDep
from yoursprotop.schemas.base import Page
from yoursprotop.schemas.resources import Job
from yoursprotop.schemas.studies import (
    Admission,
    Annotations,
    Cohort,
    NewStudy,
    Participant,
    ProtocolOptions,
    Simulation,
    Study,
    StudyUpdate,
)
from yoursprotop.service.studies import admission, erasure, monitoring, replaying, setup
from yoursprotop.service.studies.records import OpenStudy

router = APIRouter(prefix="/studies", tags=["studies"], dependencies=[OWNER_ONLY])


def _study(study: str, service: ServiceDep) -> OpenStudy:
    return setup.find(service.workspace, study)


StudyDep = Annotated[OpenStudy, Depends(_study)]
CohortQuery = Annotated[Cohort, Query(description="Cohorts are never mixed.")]


@router.get("")
def list_studies(service: ServiceDep, window: WindowDep) -> Page[Study]:
    """Newest first."""
    return monitoring.studies(service.workspace, window)


@router.post("", status_code=201)
def create_study(body: NewStudy, service: ServiceDep) -> Study:
    """The study is open at once. Read its `notices`."""
    return monitoring.described(service.workspace, setup.create(service, body))


@router.get("/defaults")
async def get_study_defaults() -> ProtocolOptions:
    """What a new study has where its request says nothing."""
    return ProtocolOptions()


@router.get("/{study}")
def get_study(study: StudyDep, service: ServiceDep) -> Study:
    """With how many people are at each stage now."""
    return monitoring.described(service.workspace, study)


@router.put("/{study}")
def redesign_study(study: str, body: NewStudy, service: ServiceDep) -> Study:
    """Replace every setting, until a person joins. Previews and dry runs are deleted."""
    return monitoring.described(service.workspace, setup.redesign(service, study, body))


@router.patch("/{study}")
def update_study(study: str, body: StudyUpdate, service: ServiceDep) -> Study:
    """Pause, close, reopen, rename or change the cap, at any time."""
    return monitoring.described(service.workspace, setup.update(service.workspace, study, body))


@router.delete("/{study}", status_code=204)
def delete_study(study: str, service: ServiceDep) -> None:
    """Delete it for good, with its answers and personal models. A consensus version stays."""
    setup.delete(service, study)


@router.post("/{study}/previews", status_code=201)
def preview_study(study: str, service: ServiceDep) -> Admission:
    """Take the study yourself. It freezes nothing, takes no place and stays out of the results."""
    return admission.preview(service.workspace, study)


@router.get("/{study}/participants")
def list_participants(
    study: StudyDep, service: ServiceDep, window: WindowDep, cohort: CohortQuery = "people"
) -> Page[Participant]:
    """In the order they joined."""
    return monitoring.participants(service.workspace, study, cohort, window)


@router.delete("/{study}/participants/{participant}", status_code=204)
def withdraw_participant(study: StudyDep, participant: str, service: ServiceDep) -> None:
    """Withdraw someone who asks you to, deleting everything they gave."""
    erasure.withdraw(service.workspace, service.jobs, study, participant)


@router.post("/{study}/participants/{participant}/link")
def get_resume_link(study: StudyDep, participant: str, service: ServiceDep) -> Admission:
    """A link for someone who lost theirs. It opens their study where they left it."""
    return admission.readmit(service.workspace, study, participant)


@router.post("/{study}/participants/{participant}/model", responses=NOT_YET)
async def make_personal_model(
    study: StudyDep, participant: str, service: ServiceDep, waiter: WaiterDep
) -> Job:
    """Replay their splits in order, as a version of your own."""
    return await waiter.submitted(lambda: replaying.personal(service, study, participant))


@router.post("/{study}/consensus", responses=NOT_YET)
async def make_consensus(
    study: StudyDep, service: ServiceDep, waiter: WaiterDep, cohort: CohortQuery = "people"
) -> Job:
    """Split by the majority's labels, as a version of your own."""
    return await waiter.submitted(lambda: replaying.consensus(service, study, cohort))


@router.get("/{study}/annotations")
def get_annotations(study: StudyDep, service: ServiceDep) -> Annotations:
    """What simulated participants answer from."""
    return setup.annotations(service, study)


@router.post("/{study}/simulation", status_code=202)
async def start_simulation(
    study: StudyDep, request: Request, service: ServiceDep, body: Simulation | None = None
) -> Simulation:
    """Start a dry run, in place of the last. Follow it in the study's `simulated` counts."""
    return await dry_runs.start(request.app, service, study, body or Simulation())


@router.delete("/{study}/simulation", status_code=204)
async def clear_simulation(study: StudyDep, service: ServiceDep) -> None:
    """Stop the dry run, and delete every simulated participant."""
    await dry_runs.clear(service, study)
