"""What holds for every request: limits on its rate and body, and protective headers."""

from collections.abc import Awaitable, Callable
from http import HTTPStatus
from typing import TypeVar

from fastapi.security.utils import get_authorization_scheme_param
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from yoursprotop.api.problems import problem
from yoursprotop.errors import Busy

MIB = 2**20
DEFAULT_BODY_BYTES = MIB
HEADERS = [
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"no-referrer"),
    (b"x-frame-options", b"DENY"),
]

Endpoint = TypeVar("Endpoint", bound=Callable[..., object | Awaitable[object]])
_limits: dict[object, int] = {}


def body_limit(most: int) -> Callable[[Endpoint], Endpoint]:
    """Let one route take a larger body than the default."""

    def register(endpoint: Endpoint) -> Endpoint:
        _limits[endpoint] = most
        return endpoint

    return register


class Guards:
    """Starlette has a body limit too, but it answers in plain text and names no limit."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        received, headers = 0, Headers(scope=scope)

        def require_within_limit(size: int) -> None:
            most = _limits.get(scope.get("endpoint"), DEFAULT_BODY_BYTES)
            if size > most:
                detail = f"The request's body is larger than the limit of {most // MIB:,} MiB."
                raise HTTPException(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, detail)

        async def limited() -> Message:
            nonlocal received
            if not received:
                require_within_limit(int(headers.get("content-length", 0)))
            message = await receive()
            received += len(message.get("body", b""))
            require_within_limit(received)
            return message

        async def protected(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message.get("headers", []), *HEADERS]
            await send(message)

        try:
            _admit(scope, headers)
        except Busy as error:
            refusal = problem(HTTPStatus.TOO_MANY_REQUESTS, str(error))
            return await refusal(scope, receive, protected)
        return await self._app(scope, limited, protected)


def _admit(scope: Scope, headers: Headers) -> None:
    _, token = get_authorization_scheme_param(headers.get("authorization"))
    address, _ = scope.get("client") or ("", 0)
    scope["app"].state.service.rates.admit(token, address)
