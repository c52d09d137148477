"""A full disk, told in the same words whichever library ran into it."""

import errno
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from yoursprotop.errors import Unavailable, UserError

WORKSPACE = "the workspace"
NO_ROOM = [os.strerror(code) for code in (errno.ENOSPC, errno.EDQUOT)]


class DiskFull(Unavailable):
    """The same request will work once there is room."""


def full(place: object = WORKSPACE) -> DiskFull:
    return DiskFull(
        f"The disk that holds {place} is full, so this was not saved. "
        "Free some space and try again."
    )


def is_full(error: BaseException) -> bool:
    if isinstance(error, UserError):
        return isinstance(error, DiskFull)
    # Safetensors and Ray raise errors of their own, which only quote the system's.
    return any(words in str(error) for words in NO_ROOM)


@contextmanager
def needing_room(place: object = WORKSPACE) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        if is_full(error) and not isinstance(error, DiskFull):
            raise full(place) from error
        raise


def require_free(folder: Path, size: int) -> None:
    free = shutil.disk_usage(folder).free
    if size > free:
        raise DiskFull(
            f"The disk that holds {WORKSPACE} is too full for this: it needs {size / 1e6:,.1f} MB, "
            f"and {free / 1e6:,.1f} MB are free."
        )
