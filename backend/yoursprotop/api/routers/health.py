from typing import Literal

from fastapi import APIRouter

from yoursprotop.api.dependencies import ServiceDep
from yoursprotop.errors import Unavailable
from yoursprotop.schemas.base import Answer

router = APIRouter(tags=["health"])

ANSWER_SECONDS = 5


class Health(Answer):
    status: Literal["ok"] = "ok"


@router.get("/healthz")
async def alive() -> Health:
    """The process answers."""
    return Health()


@router.get("/readyz")
def ready(service: ServiceDep) -> Health:
    """Every worker answers."""
    if not service.workers.ready(ANSWER_SECONDS):
        raise Unavailable("A Ray worker does not answer.")
    return Health()
