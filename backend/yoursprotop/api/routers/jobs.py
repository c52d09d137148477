from typing import Annotated, Literal

from fastapi import APIRouter, Depends

from yoursprotop.api.dependencies import Caller, ServiceDep, WindowDep
from yoursprotop.api.waiting import WaiterDep
from yoursprotop.schemas.base import Page
from yoursprotop.schemas.resources import Job

router = APIRouter(prefix="/jobs", tags=["jobs"])


def _own(job: str, caller: Caller, service: ServiceDep) -> Job:
    return service.jobs.get(caller, job)


@router.get("")
def list_jobs(
    caller: Caller,
    service: ServiceDep,
    window: WindowDep,
    kind: Literal["fit", "change"] | None = None,
) -> Page[Job]:
    """Your jobs, newest first."""
    return service.jobs.recent(caller, kind, window)


@router.get("/{job}")
async def get_job(found: Annotated[Job, Depends(_own)], waiter: WaiterDep) -> Job:
    return await waiter.latest(found)


@router.delete("/{job}")
def cancel_job(job: str, caller: Caller, service: ServiceDep) -> Job:
    """Cancel a job, which then leaves no version or model. One that has ended stays as it is."""
    return service.jobs.cancel(caller, job)
