"""The text files that describe a collection. Errors name the file and the line."""

import json
import math
from collections.abc import Callable, Iterator
from pathlib import Path, PurePosixPath
from typing import Any, TypeVar

from yoursprotop.errors import BadInput

Row = TypeVar("Row")


def read_rows(path: Path, columns: str, parse: Callable[..., Row]) -> Iterator[Row]:
    """Call `parse` on each line's fields. Only the last of the columns may contain spaces."""
    width = len(columns.split())
    for number, line in enumerate(_text(path).split("\n"), start=1):
        fields = line.strip().split(maxsplit=width - 1)
        if not fields or fields[0].startswith("#"):
            continue
        found = f"{path}, line {number}: {line.strip()[:80]!r}"
        if len(fields) != width:
            raise BadInput(f"{found} does not have the columns '{columns}'.")
        try:
            yield parse(*fields)
        except ValueError as error:
            raise BadInput(f"{found} does not fit the columns '{columns}': {error}.") from error
        except KeyError as error:
            raise BadInput(f"{found} has the unknown value {error}.") from error


def read_json(path: Path) -> Any:
    try:
        return json.loads(_text(path))
    except json.JSONDecodeError as error:
        raise BadInput(f"{path}, line {error.lineno}: not valid JSON ({error.msg}).") from error


def finite(text: str) -> float:
    if not math.isfinite(value := float(text)):
        raise ValueError(f"{text} is not a finite number")
    return value


def inner_path(text: str) -> str:
    """A file that a table names. An uploaded table must not reach the rest of the disk."""
    path = PurePosixPath(text.replace("\\", "/"))
    if path.is_absolute() or ".." in path.parts or ":" in text or "\0" in text:
        raise ValueError(f"{text!r} is not a path within the collection")
    return str(path)


def _text(path: Path) -> str:
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise BadInput(f"{path} is not UTF-8 text; save it as UTF-8.") from error
    if not text.strip():
        raise BadInput(f"{path} is empty.")
    return text
