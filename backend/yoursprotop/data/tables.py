"""Every text file that people give us: tables, JSON and XML. Errors name the file and the line."""

import csv
import json
import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import Any, TypeVar
from xml.etree import ElementTree

from yoursprotop.errors import BadInput, TooLarge

Value = TypeVar("Value")

MAX_TEXT_BYTES = 100 * 10**6
MAX_ROWS = 1_000_000
MAX_COLUMNS = 10_000
MAX_TITLE_LINES = 50
SEPARATORS = ",;\t|"


def column_key(name: str) -> str:
    """What "Image ID", "image_id" and "ImageId" have in common."""
    return re.sub(r"[\s_.-]+", "", name).casefold()


@dataclass(frozen=True)
class Header:
    path: Path
    line: int
    separator: str
    columns: tuple[str, ...]  # as written
    places: Mapping[str, int]  # by `column_key`

    def __contains__(self, column: str) -> bool:
        return column_key(column) in self.places


@dataclass(frozen=True, slots=True)
class Row:
    header: Header
    line: int
    cells: Sequence[str]  # with no space around them; empty ones at the end may be missing

    def __getitem__(self, column: str) -> str:
        """The cell's text, which is empty if the table has no such column."""
        return self.at(self.header.places.get(column_key(column)))

    def at(self, place: int | None) -> str:
        return self.cells[place] if place is not None and place < len(self.cells) else ""

    def parsed(self, column: str, parse: Callable[[str], Value], expected: str) -> Value:
        """`parse` raises ValueError or KeyError for what is not `expected`, such as "a number"."""
        try:
            return parse(self[column])
        except (KeyError, ValueError) as error:
            found = f"{column} is {self[column][:80]!r}"
            raise self.problem(f"{found}, but must be {expected}.") from error

    def number(self, column: str) -> float:
        # Spreadsheets separate by semicolons exactly where the comma is the decimal mark.
        mark = "," if self.header.separator == ";" else "."
        return self.parsed(column, lambda text: finite(text.replace(mark, ".")), "a number")

    def problem(self, text: str) -> BadInput:
        return BadInput(f"{self.header.path}, line {self.line}: {text}")


def read_table(path: Path, required: Sequence[str]) -> list[Row]:
    """The rows of a CSV file, below the first line that names all the required columns."""
    keys = set(map(column_key, required))
    header = find_header(path, lambda cells: keys <= set(map(column_key, cells)))
    if header is None:
        raise BadInput(f"{path} has no header line with the columns {', '.join(required)}.")
    return list(rows_below(header))


def find_header(path: Path, is_header: Callable[[Sequence[str]], bool]) -> Header | None:
    """The first line that some separator cuts into cells that pass. Any above it are a title."""
    for number, line in enumerate(islice(_lines(path), MAX_TITLE_LINES), start=1):
        for separator in sorted(SEPARATORS, key=line.count, reverse=True):
            _, cells = next(_records(path, [line], separator, number, strict=False), (0, []))
            if is_header(cells):
                places = {column_key(name): place for place, name in enumerate(cells) if name}
                return Header(path, number, separator, tuple(cells), places)
    return None


def rows_below(header: Header) -> Iterator[Row]:
    """Leaves out empty rows, and the header where joining two files has repeated it."""
    path, width = header.path, len(header.columns)
    for place, name in enumerate(header.columns):
        if name and header.places[column_key(name)] != place:
            raise BadInput(f"{path}, line {header.line}: two columns are {name!r}; rename one.")
    lines = islice(_lines(path), header.line, None)
    for number, cells in _records(path, lines, header.separator, header.line + 1, strict=True):
        row = Row(header, number, cells[:width])
        if extra := next(filter(None, cells[width:]), None):
            raise row.problem(
                f"{extra[:80]!r} is beyond the last column; "
                f"put a value that holds {header.separator!r} in double quotes."
            )
        if any(cells) and tuple(row.cells) != header.columns:
            yield row


def read_rows(
    path: Path, columns: str, parse: Callable[..., Value], numbered: int = 0
) -> Iterator[Value]:
    """Call `parse` on the fields of each line of a table that has fixed columns and no header.

    Only the last column may contain spaces. The rows start at the first line that has a whole
    number in the column `numbered`; any above it are a title.
    """
    width, started = len(columns.split()), False
    for number, line in enumerate(_lines(path), start=1):
        text = line.strip().rstrip("; \t")
        fields = re.split(r"\s*;\s*|\s+", text, maxsplit=width - 1)
        if not text or text.startswith("#"):
            continue
        started = started or "".join(fields[numbered : numbered + 1]).isdecimal()
        if not started:
            continue
        found = f"{path}, line {number}: {text[:80]!r}"
        if len(fields) != width:
            raise BadInput(f"{found} does not have the columns '{columns}'.")
        try:
            yield parse(*fields)
        except ValueError as error:
            raise BadInput(f"{found} does not fit the columns '{columns}': {error}.") from error
        except KeyError as error:
            raise BadInput(f"{found} has the unknown value {error}.") from error
    if not started:
        raise BadInput(f"{path} has no line with the columns '{columns}', separated by spaces.")


def read_json(path: Path) -> Any:
    try:
        return json.loads(read_text(path))
    except json.JSONDecodeError as error:
        raise BadInput(f"{path}, line {error.lineno}: not valid JSON ({error.msg}).") from error
    except (RecursionError, ValueError) as error:
        raise BadInput(f"{path} holds JSON that is too deep or too long to read.") from error


def read_xml(path: Path) -> ElementTree.Element:
    try:
        return ElementTree.parse(_within_limit(path)).getroot()
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise BadInput(f"{path} is not valid XML: {error}.") from error


def read_text(path: Path) -> str:
    try:
        text = _within_limit(path).read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise BadInput(f"{path}, line {line}: not UTF-8 text; save the file as UTF-8.") from error
    except OSError as error:
        raise BadInput(f"{path} cannot be read: {error.strerror}.") from error
    if not text.strip():
        raise BadInput(f"{path} is empty.")
    return text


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


def _within_limit(path: Path) -> Path:
    if path.stat().st_size > MAX_TEXT_BYTES:
        raise TooLarge(f"{path} is larger than {MAX_TEXT_BYTES // 10**6} MB, the limit.")
    return path


def _lines(path: Path) -> Iterator[str]:
    text = read_text(path)
    if text.count("\n") > MAX_ROWS:
        raise TooLarge(f"{path} has more than {MAX_ROWS:,} lines, the limit.")
    return (line[0] for line in re.finditer(r".*\n|.+", text))


def _records(
    path: Path, lines: Iterable[str], separator: str, first: int, strict: bool
) -> Iterator[tuple[int, list[str]]]:
    """Each record's cells, with the number of the line where it starts."""
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)
    number = first
    try:
        for cells in reader:
            if len(cells) > MAX_COLUMNS:
                raise TooLarge(f"{path}, line {number}: more than {MAX_COLUMNS:,} columns.")
            yield number, [cell.strip() for cell in cells]
            number = first + reader.line_num
    except csv.Error as error:
        raise BadInput(
            f"{path}, line {number}: not valid CSV ({error}); check its double quotes."
        ) from error
