from fastapi import APIRouter

from yoursprotop.api.dependencies import OWNER_ONLY, Caller, ServiceDep, WindowDep
from yoursprotop.schemas.base import Body, Name, Page
from yoursprotop.schemas.resources import Member, NewMember
from yoursprotop.service import members

router = APIRouter(tags=["members"])


class Newcomer(Body):
    name: Name


@router.get("/me")
def get_me(caller: Caller, service: ServiceDep) -> Member:
    """Whose token this is."""
    return members.member(service.workspace, caller)


@router.get("/members", dependencies=[OWNER_ONLY])
def list_members(service: ServiceDep, window: WindowDep) -> Page[Member]:
    return window.of(members.members(service.workspace))


@router.post("/members", dependencies=[OWNER_ONLY], status_code=201)
def add_member(body: Newcomer, service: ServiceDep) -> NewMember:
    """Issue a token. A member browses every model and has a private line of versions."""
    return members.issue(service.workspace, body.name)


@router.delete("/members/{member}", dependencies=[OWNER_ONLY])
def revoke_member(member: str, service: ServiceDep) -> Member:
    """End the member's token at once. The versions that they shared stay."""
    return members.revoke(service.workspace, member)


@router.post("/members/owner/token", dependencies=[OWNER_ONLY])
def rotate_owner_token(service: ServiceDep) -> NewMember:
    """Replace the owner's token. The one that made this call stops working at once."""
    return members.rotate_owner_token(service.workspace)
