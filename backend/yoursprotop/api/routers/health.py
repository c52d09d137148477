from typing import Literal

from fastapi import APIRouter

from yoursprotop.api.dependencies import ServiceDep
from yoursprotop.schemas.base import Answer
from yoursprotop.service import status

router = APIRouter(tags=["health"])


class Health(Answer):
    status: Literal["ok"] = "ok"


@router.get("/healthz")
async def alive() -> Health:
    """The process answers."""
    return Health()


@router.get("/readyz")
def ready(service: ServiceDep) -> Health:
    """The database, the workspace and at least one worker answer."""
    status.require_ready(service)
    return Health()
