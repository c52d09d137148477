import asyncio
from collections.abc import AsyncIterator
from contextlib import nullcontext
from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request
from fastapi.concurrency import run_in_threadpool
from starlette.datastructures import UploadFile

from yoursprotop.api.dependencies import ServiceDep, VersionDep, WindowDep
from yoursprotop.api.guards import MIB, body_limit
from yoursprotop.errors import BadInput
from yoursprotop.schemas.base import NumberedId, Page
from yoursprotop.schemas.predictions import Prediction, TestPhoto
from yoursprotop.store.space import needing_room

router = APIRouter(prefix="/versions/{version}", tags=["predictions"])

MOST_PHOTO_BYTES = 128 * MIB
LARGE_PHOTO_BYTES = 8 * MIB
_large_photos = asyncio.Semaphore(2)  # in memory at once; the others wait on disk
PHOTO_FORM = {
    "type": "object",
    "properties": {"photo": {"type": "string", "format": "binary"}},
    "required": ["photo"],
}
PHOTO_BODY = {
    "requestBody": {"required": True, "content": {"multipart/form-data": {"schema": PHOTO_FORM}}}
}


async def _photo(request: Request, _: VersionDep) -> AsyncIterator[UploadFile]:
    """FastAPI would take in a declared file before it asks who is calling."""
    with needing_room("the server's temporary folder"):
        form = await request.form(max_files=1, max_fields=16)
    try:
        if not isinstance(photo := form.get("photo"), UploadFile):
            raise BadInput("Send the picture as a file, in the multipart field 'photo'.")
        yield photo
    finally:
        await form.close()


Photo = Annotated[UploadFile, Depends(_photo)]


@router.post("/predictions", openapi_extra=PHOTO_BODY)
@body_limit(MOST_PHOTO_BYTES)
async def predict(ref: VersionDep, photo: Photo, service: ServiceDep) -> Prediction:
    """Classify a photo, with the evidence that adds up to the score. The photo is not kept."""
    async with _large_photos if (photo.size or 0) > LARGE_PHOTO_BYTES else nullcontext():
        return await run_in_threadpool(lambda: service.workers.at(ref).predict(photo.file.read()))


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
