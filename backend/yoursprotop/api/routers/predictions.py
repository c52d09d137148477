from typing import Annotated

from fastapi import APIRouter, Query, UploadFile

from yoursprotop.api.dependencies import ServiceDep, VersionDep, WindowDep
from yoursprotop.api.guards import MIB, body_limit
from yoursprotop.schemas.base import NumberedId, Page
from yoursprotop.schemas.predictions import Prediction, TestPhoto

router = APIRouter(prefix="/versions/{version}", tags=["predictions"])

MOST_PHOTO_BYTES = 128 * MIB


@router.post("/predictions")
@body_limit(MOST_PHOTO_BYTES)
def predict(ref: VersionDep, photo: UploadFile, service: ServiceDep) -> Prediction:
    """Classify a photo, with the evidence that adds up to the score. The photo is not kept."""
    return service.workers.at(ref).predict(photo.file.read())


@router.get("/mistakes")
def list_mistakes(
    ref: VersionDep,
    service: ServiceDep,
    window: WindowDep,
    truth: Annotated[str | None, Query(alias="class", description="Only its photos.")] = None,
) -> Page[TestPhoto]:
    """The test photos that this version gets wrong or abstains on."""
    return service.workers.at(ref).mistakes(truth, window)


@router.get("/test-photos/{photo}")
def get_test_photo(ref: VersionDep, photo: NumberedId, service: ServiceDep) -> TestPhoto:
    return service.workers.at(ref).held_out_photo(photo)
