"""Every error as an RFC 9457 problem document."""

from collections.abc import Mapping
from http import HTTPStatus
from traceback import clear_frames
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from yoursprotop import errors
from yoursprotop.schemas.base import Answer
from yoursprotop.store import space

MEDIA_TYPE = "application/problem+json"
STATUSES: dict[type, HTTPStatus] = {
    errors.BadInput: HTTPStatus.UNPROCESSABLE_ENTITY,
    errors.TooLarge: HTTPStatus.REQUEST_ENTITY_TOO_LARGE,
    errors.NotFound: HTTPStatus.NOT_FOUND,
    errors.Conflict: HTTPStatus.CONFLICT,
    errors.Unauthorized: HTTPStatus.UNAUTHORIZED,
    errors.Forbidden: HTTPStatus.FORBIDDEN,
    errors.Busy: HTTPStatus.TOO_MANY_REQUESTS,
    errors.Unavailable: HTTPStatus.SERVICE_UNAVAILABLE,
    space.DiskFull: HTTPStatus.INSUFFICIENT_STORAGE,
}
HEADERS: dict[int, dict[str, str]] = {
    HTTPStatus.UNAUTHORIZED: {"WWW-Authenticate": "Bearer"},
    HTTPStatus.TOO_MANY_REQUESTS: {"Retry-After": "1"},
}
NAMED_FAULTS = 3
LONGEST_DETAIL = 2000  # it can quote what was sent


class Problem(Answer):
    type: str = "about:blank"
    title: str
    status: int
    detail: str


DOCUMENTED: dict[int | str, dict[str, Any]] = {
    "default": {
        "description": "A problem document, whose `detail` names the cause.",
        "content": {MEDIA_TYPE: {"schema": Problem.model_json_schema()}},
    }
}


def install(app: FastAPI) -> None:
    for kind in (
        errors.UserError,
        RequestValidationError,
        HTTPException,
        ClientDisconnect,
        Exception,
    ):
        app.add_exception_handler(kind, _answer)


async def _answer(request: Request, error: Exception) -> JSONResponse:
    if isinstance(error, RequestValidationError):
        return _invalid(error)
    if isinstance(error, HTTPException):
        return problem(error.status_code, str(error.detail), error.headers)
    if isinstance(error, ClientDisconnect):  # nobody hears this, but it is no fault to log
        return problem(HTTPStatus.BAD_REQUEST, "The request's body stopped short.")
    # A worker's error refers to itself, so its frames would keep a photo in memory.
    clear_frames(error.__traceback__)
    if space.is_full(error) and not isinstance(error, space.DiskFull):
        error = space.full()
    known = (STATUSES[kind] for kind in type(error).__mro__ if kind in STATUSES)
    return problem(next(known, HTTPStatus.INTERNAL_SERVER_ERROR), errors.in_words(error))


def _invalid(error: RequestValidationError) -> JSONResponse:
    faults = error.errors()
    for fault in faults:
        # Ids are opaque, so one that does not parse is simply one that does not exist.
        if fault["loc"][0] == "path":
            return problem(
                HTTPStatus.NOT_FOUND, f"There is no {fault['loc'][1]} {fault['input']!r}."
            )
    said = [
        f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in faults[:NAMED_FAULTS]
    ]
    return problem(HTTPStatus.UNPROCESSABLE_ENTITY, "; ".join(said) + ".")


def problem(status: int, detail: str, headers: Mapping[str, str] | None = None) -> JSONResponse:
    # JSON can carry half of a surrogate pair into a message, and UTF-8 cannot carry it out.
    detail = detail[:LONGEST_DETAIL].encode(errors="replace").decode()
    body = Problem(title=HTTPStatus(status).phrase, status=status, detail=detail)
    return JSONResponse(body.model_dump(), status, headers or HEADERS.get(status), MEDIA_TYPE)
