from typing import Annotated

from fastapi import APIRouter, Depends, Query
from pydantic import Field

from yoursprotop.api.dependencies import Caller, ServiceDep
from yoursprotop.api.waiting import NOT_YET, IdempotencyKey, WaiterDep
from yoursprotop.schemas.base import Body, Line, PatchLabels, PrototypeId
from yoursprotop.schemas.changes import SplitOptions
from yoursprotop.schemas.prototypes import Preview
from yoursprotop.schemas.resources import Job, LabelingSession
from yoursprotop.service import labelings
from yoursprotop.service.labelings import Labeling

router = APIRouter(prefix="/labeling-sessions", tags=["labeling"])

Revision = Annotated[
    int | None, Field(description="If given, the call fails with 409 unless it is the current one.")
]


class NewLabeling(Body):
    version: Line
    prototype: PrototypeId


class Relabeling(Body):
    labels: PatchLabels
    revision: Revision = None


class SplitRequest(SplitOptions):
    revision: Revision = None


def _own(session: str, caller: Caller, service: ServiceDep) -> Labeling:
    return labelings.find(service, caller, session)


OwnLabeling = Annotated[Labeling, Depends(_own)]


@router.post("", status_code=201)
def start_labeling(body: NewLabeling, caller: Caller, service: ServiceDep) -> LabelingSession:
    """Begin labelling a prototype. `suggested` holds the detector's two concepts, if any."""
    return labelings.start(service, caller, body.version, body.prototype)


@router.get("/{session}")
def get_labeling(labeling: OwnLabeling, service: ServiceDep) -> LabelingSession:
    return labelings.show(service, labeling)


@router.put("/{session}/labels")
def put_labels(labeling: OwnLabeling, body: Relabeling, service: ServiceDep) -> LabelingSession:
    """Set all the labels at once. Any of the prototype's patches can have one."""
    return labelings.relabel(service, labeling, body.labels, body.revision)


@router.get("/{session}/preview")
def preview_split(
    labeling: OwnLabeling, options: Annotated[SplitOptions, Query()], service: ServiceDep
) -> Preview:
    """The galleries that splitting now would give, and the patch to label next."""
    return labelings.preview(service, labeling, options)


@router.post("/{session}/split", responses=NOT_YET)
async def split_prototype(
    labeling: OwnLabeling,
    service: ServiceDep,
    waiter: WaiterDep,
    body: SplitRequest | None = None,
    key: IdempotencyKey = None,
) -> Job:
    """Split the prototype into one for each concept, in a new version of your own."""
    asked = body or SplitRequest()
    return await waiter.submitted(
        lambda: labelings.split(service, labeling, asked, asked.revision, key)
    )
