"""The file that a table's cell means. Only a listing is searched, so no cell leads elsewhere."""

import re
import unicodedata
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from yoursprotop.data.collection import Split
from yoursprotop.data.listing import files_below, name_within
from yoursprotop.data.splits import split_in

PICTURE_ENDING = re.compile(r"\.(jpe?g|jfif|png|gif|webp|tiff?|bmp|avif|hei[cf])$", re.IGNORECASE)


@dataclass(frozen=True)
class File:
    name: str  # within the collection
    path: Path
    split: Split | None  # that its folders speak of


class Finder:
    def __init__(self, root: Path) -> None:
        self.files: list[File] = []
        self._folders: set[str] = set()
        self._by_ending: dict[tuple[str, ...], list[File]] = defaultdict(list)
        for path in files_below(root):
            name = name_within(root, path)
            file = File(name, path, split_in(name.rpartition("/")[0]))
            self.files.append(file)
            *folders, last = _parts(name)
            self._folders.update(folders)
            for spelling in _spellings(last):
                for start in range(len(folders) + 1):
                    self._by_ending[*folders[start:], spelling].append(file)
        # Then train/1.jpg and test/1.jpg are both here, and a name alone is not enough.
        self.splits_share_names = any(
            {"train", "test"} <= {file.split for file in some} for some in self._by_ending.values()
        )

    def find(self, cell: str) -> list[File]:
        """The files whose path ends as the cell does, with or without an extension."""
        *folders, last = _parts(cell) or [""]
        # A path from another machine starts with folders that are not here.
        for start in range(len(folders) + 1):
            for spelling in _spellings(last):
                if found := self._by_ending.get((*folders[start:], spelling)):
                    return found
            if start < len(folders) and folders[start] in self._folders:
                break  # cat/1.jpg is missing, and dog/1.jpg is no stand-in
        return []


def _parts(path: str) -> list[str]:
    # macOS names its screenshots with a narrow space, which nobody types.
    parts = re.split(r"[/\\]", unicodedata.normalize("NFKC", path).casefold())
    return [part for part in parts if part not in ("", ".")]


def _spellings(name: str) -> list[str]:
    """The closest first. A spreadsheet turns the id 007 into 7, and pandas into 7.0."""
    stem = PICTURE_ENDING.sub("", name)
    spellings = [name, stem]
    if number := re.fullmatch(r"(\d+)(\.0)?", stem):
        spellings.append("/" + number[1].lstrip("0"))  # no file's name has a slash
    return list(dict.fromkeys(spellings))
