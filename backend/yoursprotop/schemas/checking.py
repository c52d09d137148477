"""Values from outside a request, held to a schema."""

from collections.abc import Callable
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from yoursprotop.errors import BadInput
from yoursprotop.schemas.base import Body, ModelName

M = TypeVar("M", bound=BaseModel)


def checked(kind: type[M], fields: object, problem: Callable[[str], BadInput] = BadInput) -> M:
    """The first fault is put in words, to which `problem` can add where it lies."""
    try:
        return kind.model_validate(fields)
    except ValidationError as error:
        fault = error.errors()[0]
    where, cause = ".".join(map(str, fault["loc"][:3])), fault["msg"].removeprefix("Value error, ")
    if fault["type"] == "missing":
        raise problem(f"{where} is missing.")
    found = f"{where} cannot take {fault['input']!r:.80}: " if where else ""
    raise problem(f"{found}{cause}.")


class _Naming(Body):
    name: ModelName


def model_name(name: str) -> str:
    return checked(_Naming, {"name": name}).name
