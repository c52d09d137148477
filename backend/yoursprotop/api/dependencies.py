"""What routes ask for: the service, the caller, a version, a page."""

from typing import Annotated

from fastapi import Depends, Path, Query, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from yoursprotop.errors import Forbidden, Unauthorized
from yoursprotop.schemas.base import Window
from yoursprotop.schemas.changes import VersionRef
from yoursprotop.service import members, versions
from yoursprotop.service.running import Service
from yoursprotop.store.tables import OWNER

_bearer = HTTPBearer(auto_error=False, description="The owner's token, or a member's.")


# Dependencies that do not block are async, which spares each a trip to the thread pool.
async def _service(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


async def _token(given: Annotated[HTTPAuthorizationCredentials | None, Depends(_bearer)]) -> str:
    if given is None:
        raise Unauthorized("Send a token in the header 'Authorization: Bearer TOKEN'.")
    return given.credentials


ServiceDep = Annotated[Service, Depends(_service)]
Token = Annotated[str, Depends(_token)]


async def _caller(token: Token, service: ServiceDep) -> str:
    if members.same_token(token, service.settings.owner_token or service.workspace.owner_token()):
        caller = OWNER
    else:
        caller = await run_in_threadpool(members.holder_of, service.workspace, token)
    service.rates.vouch(token)
    return caller


Caller = Annotated[str, Depends(_caller)]


async def _require_owner(caller: Caller) -> None:
    if caller != OWNER:
        raise Forbidden("Only the workspace's owner can do this.")


async def _require_monitor(token: Token, service: ServiceDep) -> None:
    if not members.same_token(token, service.settings.metrics_token):
        await _require_owner(await _caller(token, service))


MONITOR_OR_OWNER = Depends(_require_monitor)
SIGNED_IN = Depends(_caller)
OWNER_ONLY = Depends(_require_owner)


def _version(
    version: Annotated[str, Path(description="A version's id, or a model's name for its first.")],
    caller: Caller,
    service: ServiceDep,
) -> VersionRef:
    return versions.find(service.workspace, caller, version)


async def _window(
    limit: Annotated[int, Query(ge=1, le=1000)] = 100,
    cursor: Annotated[
        str | None, Query(pattern="^[0-9]{1,9}$", description="A page's `next`.")
    ] = None,
) -> Window:
    return Window(int(cursor or 0), limit)


VersionDep = Annotated[VersionRef, Depends(_version)]
WindowDep = Annotated[Window, Depends(_window)]
