from fastapi import APIRouter, Response
from fastapi.concurrency import run_in_threadpool

from yoursprotop.api.dependencies import ServiceDep

router = APIRouter(prefix="/pictures", tags=["pictures"])


@router.get(
    "/{model}/{photo}/{part}/{expires}/{signature}.jpg",
    response_class=Response,
    responses={200: {"content": {"image/jpeg": {}}}},
)
async def get_picture(
    model: str, photo: str, part: str, expires: int, signature: str, service: ServiceDep
) -> Response:
    """A patch or photo, at the signed address that another call gave. It needs no token."""
    seconds = service.workspace.links.seconds_left(f"{model}/{photo}/{part}", expires, signature)
    content = service.pictures.remembered(model, photo, part)
    content = content or await run_in_threadpool(service.pictures.read, model, photo, part)
    headers = {"Cache-Control": f"private, max-age={seconds}, immutable"}
    return Response(content, media_type="image/jpeg", headers=headers)
