from typing import Annotated

import anyio
from fastapi import APIRouter, Depends, Path, Query, Request, Response
from fastapi.concurrency import run_in_threadpool

from yoursprotop.api.dependencies import OWNER_ONLY, SIGNED_IN, Caller, ServiceDep, WindowDep
from yoursprotop.api.guards import MIB, body_limit
from yoursprotop.api.waiting import NOT_YET, IdempotencyKey, WaiterDep
from yoursprotop.data.collection import Skipped
from yoursprotop.errors import BadInput
from yoursprotop.schemas.base import ModelName, Page
from yoursprotop.schemas.changes import Seed
from yoursprotop.schemas.resources import Job, Model, Version
from yoursprotop.schemas.training import Epoch, TrainingOptions
from yoursprotop.service import models, versions
from yoursprotop.service.fit_jobs import FitRequest
from yoursprotop.settings import PIPNET_BACKBONE
from yoursprotop.store import space
from yoursprotop.store.tables import OWNER, JobRow

router = APIRouter(prefix="/models", tags=["models"], dependencies=[SIGNED_IN])

MOST_UPLOAD_BYTES = 20 * 1024 * MIB
TIMM_NAME = r"^[a-z0-9_]{1,50}(\.[a-z0-9_]{1,50})?$"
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
    options: Annotated[TrainingOptions, Depends()],
    base: Annotated[str | None, Query(description="The version to add the photos to.")] = None,
    train: Annotated[bool, Query(description="Train a whole PIP-Net.")] = False,
    # A name and never a path, so that a caller cannot point at the server's folders.
    backbone: Annotated[
        str | None,
        Query(
            pattern=TIMM_NAME,
            description="Of timm's; by default the server's, or ConvNeXt-Tiny to train.",
        ),
    ] = None,
    seed: Annotated[Seed, Query()] = 0,
    key: IdempotencyKey = None,
) -> Job:
    """Fit a model to the zip of photos that is the request's body.

    With `base`, the new model has that version's photos as well, keeps its prototypes with every
    correction, and learns any new class. With `train`, the backbone is trained too, by the
    options from `preset` to `mixed_precision`.
    """
    if not train and options != TrainingOptions():
        raise BadInput("The options of a full training need train=true.")
    if base is not None and (train or backbone or seed):
        raise BadInput(
            "A model with a base keeps its network and seed: leave out train, backbone and seed."
        )

    def prepare() -> JobRow | Job:
        asked = FitRequest(
            name=name,
            backbone=backbone or (PIPNET_BACKBONE if train else service.settings.backbone),
            seed=seed,
            base=None if base is None else versions.find(service.workspace, OWNER, base),
            training=options if train else None,
        )
        return service.fits.prepare(service.jobs, asked, key)

    job = await run_in_threadpool(prepare)
    if isinstance(job, Job):
        return await waiter.submitted(lambda: job)
    size = int(request.headers.get("content-length", 0))
    if size <= MOST_UPLOAD_BYTES:  # past it, freeing space would not help
        space.require_free(service.workspace.path, size)
    with space.needing_room(), service.fits.upload(job.id).receiving() as archive:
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


@router.get("/{model}/curves")
def list_epochs(model: ModelDep, service: ServiceDep, window: WindowDep) -> Page[Epoch]:
    """A trained model's losses, epoch by epoch."""
    return window.of(models.training(service.workspace, model).read().epochs)


@router.get(
    "/{model}/curves.csv", response_class=Response, responses={200: {"content": {"text/csv": {}}}}
)
def download_curves(model: ModelDep, service: ServiceDep) -> Response:
    table = models.training(service.workspace, model).table
    return Response(table.read_bytes(), media_type="text/csv")


@router.get(
    "/{model}/curves.png", response_class=Response, responses={200: {"content": {"image/png": {}}}}
)
def draw_curves(model: ModelDep, service: ServiceDep) -> Response:
    picture = models.training(service.workspace, model).picture
    return Response(picture.read_bytes(), media_type="image/png")


@router.get("/{model}/versions")
def list_versions(
    model: ModelDep, caller: Caller, service: ServiceDep, window: WindowDep
) -> Page[Version]:
    """Your own versions and the shared ones, oldest first."""
    return window.of(versions.history(service.workspace, caller, model.id))
