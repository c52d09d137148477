"""A folder's content as its owner sees it: in order, and without the system's own files."""

import os
import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from yoursprotop.files import as_text

_JUNK = {"__macosx", "thumbs.db", "ehthumbs.db", "desktop.ini", "icon\r", "@eadir", "$recycle.bin"}


def is_junk(name: str) -> bool:
    return name.startswith(".") or name.casefold() in _JUNK


def words(name: str) -> list[str]:
    """In lower case and without digits: "trainLabels_v2" is train, labels and v."""
    return re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())


def name_within(root: Path, path: Path) -> str:
    """The path as storable text. macOS decomposes accents where other systems compose them."""
    text = as_text(path.relative_to(root).as_posix())
    return unicodedata.normalize("NFC", text)


def subfolders(folder: Path) -> list[Path]:
    return [Path(entry) for entry in _entries(folder) if entry.is_dir()]


def files(folder: Path) -> list[Path]:
    return [Path(entry) for entry in _entries(folder) if not entry.is_dir()]


def files_below(folder: Path, ancestors: frozenset[Path] = frozenset()) -> Iterator[Path]:
    """Files at any depth. Links are followed unless they lead in a circle."""
    real = folder.resolve()
    if real not in ancestors:
        yield from files(folder)
        for subfolder in subfolders(folder):
            yield from files_below(subfolder, ancestors | {real})


def _entries(folder: Path) -> list[os.DirEntry[str]]:
    with os.scandir(folder) as entries:
        kept = [entry for entry in entries if not is_junk(entry.name)]
    return sorted(kept, key=lambda entry: (unicodedata.normalize("NFC", entry.name), entry.name))
