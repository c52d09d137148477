from typing import Annotated

from fastapi import APIRouter
from pydantic import Field

from yoursprotop.api.dependencies import OWNER_ONLY, Caller, ServiceDep, VersionDep, WindowDep
from yoursprotop.schemas.base import Body, Page
from yoursprotop.schemas.storage import Storage, StoredLabeling
from yoursprotop.service import freeing, storage

router = APIRouter(tags=["storage"])


class Quota(Body):
    quota: Annotated[
        int | None, Field(ge=0, lt=2**53, description="In bytes; null for the server's default.")
    ]


@router.get("/me/storage")
def get_my_storage(caller: Caller, service: ServiceDep) -> Storage:
    """What you store, and how much you may."""
    return storage.storage(service.workspace, caller, service.settings.limits.member_bytes)


@router.get("/members/{member}/storage", dependencies=[OWNER_ONLY])
def get_storage(member: str, service: ServiceDep) -> Storage:
    return storage.storage(service.workspace, member, service.settings.limits.member_bytes)


@router.patch("/members/{member}/storage", dependencies=[OWNER_ONLY])
def set_quota(member: str, body: Quota, service: ServiceDep) -> Storage:
    """Give one member a quota of their own. Lowering it deletes nothing."""
    default = service.settings.limits.member_bytes
    return storage.set_quota(service.workspace, member, body.quota, default)


@router.get("/labeling-sessions")
def list_labelings(caller: Caller, service: ServiceDep, window: WindowDep) -> Page[StoredLabeling]:
    """Your own, oldest first."""
    return window.of(freeing.labelings_of(service.workspace, caller))


@router.delete("/labeling-sessions/{session}", status_code=204)
def delete_labeling(session: str, caller: Caller, service: ServiceDep) -> None:
    """The versions that were split with its labels stay."""
    freeing.delete_labeling(service.workspace, caller, session)


@router.delete("/versions/{version}", status_code=204)
def delete_version(ref: VersionDep, caller: Caller, service: ServiceDep) -> None:
    """Delete a version of yours that nothing builds on, with your labeling sessions on it."""
    freeing.delete_version(service.workspace, caller, ref)
