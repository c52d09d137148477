"""Answering with a job, after waiting for it as long as the caller likes."""

import asyncio
from collections.abc import Callable
from http import HTTPStatus
from typing import Annotated, Any

from fastapi import Depends, Header, Query, Response
from fastapi.concurrency import run_in_threadpool

from yoursprotop.api.dependencies import Caller, ServiceDep
from yoursprotop.schemas.resources import Job
from yoursprotop.service.jobs import UNFINISHED

Wait = Annotated[float, Query(ge=0, le=600, description="Seconds to wait for the job to end.")]
IdempotencyKey = Annotated[
    str | None,
    Header(
        alias="Idempotency-Key",
        pattern="^[ -~]{1,200}$",
        description="Sending the same request with the same key again gives the same job.",
    ),
]
NOT_YET: dict[int | str, dict[str, Any]] = {
    202: {"model": Job, "description": "The job has not ended yet; `Location` is its address."}
}


class Waiter:
    def __init__(
        self, service: ServiceDep, caller: Caller, response: Response, wait: float
    ) -> None:
        self._jobs = service.jobs
        self._caller = caller
        self._response = response
        self._seconds = wait

    async def latest(self, job: Job) -> Job:
        if not self._seconds or job.state not in UNFINISHED:
            return job
        if ending := self._jobs.ending(job.id):
            await asyncio.wait([asyncio.wrap_future(ending)], timeout=self._seconds)
        return await run_in_threadpool(self._jobs.get, self._caller, job.id)

    async def submitted(self, submit: Callable[[], Job]) -> Job:
        job = await self.latest(await run_in_threadpool(submit))
        if job.state in UNFINISHED:
            self._response.status_code = HTTPStatus.ACCEPTED
            self._response.headers["Location"] = f"/api/v1/jobs/{job.id}"
        return job


async def _waiter(
    service: ServiceDep, caller: Caller, response: Response, wait: Wait = 0
) -> Waiter:
    return Waiter(service, caller, response, wait)


WaiterDep = Annotated[Waiter, Depends(_waiter)]
