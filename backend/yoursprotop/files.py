"""Saved files: written whole or not at all, and stamped with a format version."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import ClassVar

from pydantic import BaseModel, ConfigDict, Field, model_validator

from yoursprotop.errors import Conflict


@contextmanager
def publishing(path: Path) -> Iterator[Path]:
    """A scratch path that replaces `path`, durably and at once, if the block succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{secrets.token_hex(8)}{path.suffix}")
    try:
        yield scratch
        with scratch.open("rb+") as written:
            os.fsync(written.fileno())
        scratch.replace(path)
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)  # or a power cut could undo the rename
        finally:
            os.close(folder)
    finally:
        scratch.unlink(missing_ok=True)


def remove_unfinished(folder: Path) -> None:
    """Delete what `publishing` left below `folder` in a process that was killed."""
    for scratch in folder.rglob(".*"):
        scratch.unlink()


def as_text(name: str | Path) -> str:
    """A name from the system as storable text. Different bytes stay different."""
    return os.fsencode(name).decode(errors="backslashreplace")


class Record(BaseModel):
    model_config = ConfigDict(frozen=True)


class Document(Record):
    """The JSON of a saved file. A subclass raises `FORMAT` when its fields change."""

    FORMAT: ClassVar[int] = 1
    format: int = Field(default=0, validate_default=False)

    @model_validator(mode="before")
    @classmethod
    def _stamp_or_refuse(cls, fields: object) -> object:
        if not isinstance(fields, dict):
            return fields
        found = fields.get("format", cls.FORMAT)
        if isinstance(found, int) and found > cls.FORMAT:
            raise Conflict(
                f"This was saved by a newer release of YoursProtoP (format {found}; this release "
                f"reads up to {cls.FORMAT}). Upgrade to open it."
            )
        return {**fields, "format": found}

    def save(self, path: Path) -> None:
        with publishing(path) as scratch:
            scratch.write_text(self.model_dump_json(), encoding="utf-8")
