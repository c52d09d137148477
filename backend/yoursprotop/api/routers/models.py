from typing import Annotated

import anyio
from fastapi import APIRouter, Depends, Path, Query, Request
from fastapi.concurrency import run_in_threadpool

from yoursprotop.api.dependencies import OWNER_ONLY, SIGNED_IN, Caller, ServiceDep, WindowDep
from yoursprotop.api.guards import MIB, body_limit
from yoursprotop.api.waiting import NOT_YET, IdempotencyKey, WaiterDep
from yoursprotop.data.collection import Skipped
from yoursprotop.schemas.base import ModelName, Page
from yoursprotop.schemas.changes import Seed
from yoursprotop.schemas.resources import Job, Model, Version
from yoursprotop.service import models, versions

router = APIRouter(prefix="/models", tags=["models"], dependencies=[SIGNED_IN])

MOST_UPLOAD_BYTES = 20 * 1024 * MIB
ZIP_BODY = {
    "requestBody": {
        "required": True,
        "content": {"application/zip": {"schema": {"type": "string", "format": "binary"}}},
    }
}


def _model(
    model: Annotated[str, Path(description="Its id or name.")], service: ServiceDep
) -> Model:
    return models.find(service.workspace, model)


ModelDep = Annotated[Model, Depends(_model)]


@router.get("")
def list_models(service: ServiceDep, window: WindowDep) -> Page[Model]:
    """Newest first."""
    return window.of(models.models(service.workspace))


@router.post("", dependencies=[OWNER_ONLY], responses=NOT_YET, openapi_extra=ZIP_BODY)
@body_limit(MOST_UPLOAD_BYTES)
async def fit_model(
    request: Request,
    service: ServiceDep,
    waiter: WaiterDep,
    name: Annotated[ModelName, Query()],
    base: Annotated[str | None, Query(description="The version to add the photos to.")] = None,
    seed: Annotated[Seed, Query()] = 0,
    key: IdempotencyKey = None,
) -> Job:
    """Fit a model to the zip of photos that is the request's body.

    With `base`, the new model has that version's photos as well, keeps its prototypes with every
    correction, and refits the class weights.
    """
    job = await run_in_threadpool(service.prepare_fit, name, base, seed, key)
    if isinstance(job, Job):
        return await waiter.submitted(lambda: job)
    with service.fits.upload(job.id).receiving() as archive:
        async with await anyio.open_file(archive, "wb") as file:
            async for piece in request.stream():
                await file.write(piece)
        accepted = await run_in_threadpool(service.jobs.submit, job)
    return await waiter.submitted(lambda: accepted)


@router.get("/{model}")
async def get_model(model: ModelDep) -> Model:
    return model


@router.delete("/{model}", dependencies=[OWNER_ONLY], status_code=204)
def delete_model(model: ModelDep, service: ServiceDep) -> None:
    """Delete the model for good, with every member's versions and labels of it."""
    service.delete_model(model)


@router.get("/{model}/skipped")
def list_skipped(model: ModelDep, service: ServiceDep, window: WindowDep) -> Page[Skipped]:
    """The files that the fit left out, and why."""
    return window.of(models.skipped(service.workspace, model))


@router.get("/{model}/versions")
def list_versions(
    model: ModelDep, caller: Caller, service: ServiceDep, window: WindowDep
) -> Page[Version]:
    """Your own versions and the shared ones, oldest first."""
    return window.of(versions.history(service.workspace, caller, model.id))
