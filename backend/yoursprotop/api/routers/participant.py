from typing import Annotated

from fastapi import APIRouter, Depends, Response

from yoursprotop.api.dependencies import ServiceDep, Token
from yoursprotop.schemas.studies import Admission
from yoursprotop.schemas.studies_steps import Invitation, Joining, Reply, Step
from yoursprotop.service.studies import admission, participation, setup


async def _never_cached(response: Response) -> None:
    response.headers["Cache-Control"] = "no-store"


async def _participant(token: Token, service: ServiceDep) -> str:
    participant = admission.holder_of(service.workspace, token)
    service.rates.vouch(token)
    return participant


router = APIRouter(tags=["participant"], dependencies=[Depends(_never_cached)])
ParticipantId = Annotated[str, Depends(_participant)]


@router.get("/studies/{study}/invitation")
def get_invitation(study: str, service: ServiceDep) -> Invitation:
    """What the page needs before joining. It takes no token."""
    return admission.invitation(setup.find(service.workspace, study))


@router.post("/studies/{study}/participants", status_code=201)
def join_study(study: str, body: Joining, service: ServiceDep) -> Admission:
    """Join, with no token. The same id and session resume; a known id alone is refused."""
    return admission.join(service, study, body)


@router.get("/participant/step")
def get_step(participant: ParticipantId, service: ServiceDep) -> Step:
    return participation.step(service, participant)


@router.put("/participant/steps/{step}")
def answer_step(step: str, body: Reply, participant: ParticipantId, service: ServiceDep) -> Step:
    """Store the answer and give the next step. Sending it again stores it once.

    Another answer to an earlier step gets 409: ask for the current step.
    """
    return participation.answer(service, participant, step, body)


@router.delete("/participant")
def withdraw(participant: ParticipantId, service: ServiceDep) -> Step:
    """Leave the study and delete everything given to it."""
    return participation.withdraw(service, participant)
