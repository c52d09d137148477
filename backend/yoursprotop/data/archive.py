"""Unpack an uploaded zip without trusting it."""

import errno
import lzma
import shutil
import stat
import zipfile
import zlib
from contextlib import suppress
from pathlib import Path, PurePosixPath, PureWindowsPath

from yoursprotop.data.listing import is_junk
from yoursprotop.errors import BadInput, TooLarge

MAX_FILES = 200_000
MAX_BYTES = 50 * 10**9
MAX_DEPTH = 32
# zipfile holds the whole list of entries in memory. macOS adds one to it for each file.
MAX_ENTRIES = 3 * MAX_FILES
MAX_INDEX_BYTES = 128 * 10**6

_ENCRYPTED, _UTF8_NAME = 0x1, 0x800  # an entry's flag bits
_DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, ValueError, OSError)


def unpack(archive: Path, into: Path) -> None:
    """Write the archive's files below `into`, leaving out links and the system's own files.

    Limits and names are checked before anything is written. Damage can show later, and then
    `into` is left partly filled.
    """
    into.mkdir(parents=True, exist_ok=True)
    try:
        _check_index(archive)
        with zipfile.ZipFile(archive) as opened:
            for path, entry in _plan(opened, into).items():
                _write(opened, entry, path)
    except NotImplementedError as error:
        raise BadInput(
            "The zip uses a compression that cannot be read; zip it again with plain Deflate."
        ) from error
    except _DAMAGE as error:
        code = getattr(error, "errno", None)
        if code in (errno.ENOSPC, errno.EDQUOT):
            raise TooLarge("The disk ran out of space while the zip was unpacked.") from error
        if code not in (None, errno.EINVAL):  # a damaged offset shows as an invalid seek
            raise
        raise BadInput("The file is not a zip, or it is damaged or incomplete.") from error


def _check_index(archive: Path) -> None:
    """Refuse a huge list of entries from its stated size, since zipfile reads it all at once."""
    with archive.open("rb") as file:
        end = zipfile._EndRecData(file)  # type: ignore[attr-defined]
    if end and (
        end[zipfile._ECD_ENTRIES_TOTAL] > MAX_ENTRIES  # type: ignore[attr-defined]
        or end[zipfile._ECD_SIZE] > MAX_INDEX_BYTES  # type: ignore[attr-defined]
    ):
        raise TooLarge(f"The zip lists too many files; the limit is {MAX_FILES:,}.")


def _plan(opened: zipfile.ZipFile, into: Path) -> dict[Path, zipfile.ZipInfo]:
    wanted = []
    for entry in opened.infolist():
        name = _name(entry)
        parts = PurePosixPath(name).parts
        if PureWindowsPath(name).anchor or ".." in parts:
            raise BadInput(f"The zip's entry {name!r} points outside its folder.")
        if len(parts) > MAX_DEPTH:
            raise TooLarge(f"The zip's folders are nested more than {MAX_DEPTH} deep.")
        is_link = stat.S_ISLNK(entry.external_attr >> 16)
        if parts and not (name.endswith("/") or is_link or any(map(is_junk, parts))):
            wanted.append((name, entry))

    if len(wanted) > MAX_FILES:
        raise TooLarge(f"The zip holds {len(wanted):,} files; the limit is {MAX_FILES:,}.")
    if any(entry.flag_bits & _ENCRYPTED for _, entry in wanted):
        raise BadInput("The zip is encrypted; zip it again without a password.")
    # zipfile never returns more of an entry than its stated size.
    size = sum(entry.file_size for _, entry in wanted)
    unpacked = f"The zip unpacks to {size / 1e9:,.1f} GB"
    if size > MAX_BYTES:
        raise TooLarge(f"{unpacked}; the limit is {MAX_BYTES / 1e9:g} GB.")
    if size > (free := shutil.disk_usage(into).free):
        raise TooLarge(f"{unpacked}, but the disk has {free / 1e9:,.1f} GB free.")
    return {into / name: entry for name, entry in wanted}


def _name(entry: zipfile.ZipInfo) -> str:
    name = entry.filename
    if not entry.flag_bits & _UTF8_NAME:
        # macOS writes UTF-8 without the flag, which zipfile then takes for code page 437.
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    return name.replace("\\", "/")


def _write(opened: zipfile.ZipFile, entry: zipfile.ZipInfo, path: Path) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        target = path.open("xb")
    except OSError as error:
        if error.errno not in (errno.EEXIST, errno.ENOTDIR, errno.EISDIR, errno.ENAMETOOLONG):
            raise
        raise BadInput(
            f"The zip's entry {_name(entry)[:200]!r} cannot be unpacked: {error.strerror}."
        ) from error
    with target, opened.open(entry) as source:
        shutil.copyfileobj(source, target)
