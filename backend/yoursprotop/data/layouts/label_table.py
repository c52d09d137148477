"""One CSV file of photos and labels: which column holds what, and what each row says."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from yoursprotop.data.collection import Split
from yoursprotop.data.layouts.finder import PICTURE_ENDING, Finder
from yoursprotop.data.splits import split_in
from yoursprotop.data.tables import Header, Row, column_key, find_header, rows_below
from yoursprotop.errors import BadInput

# As `column_key` spells them. Of several columns that name photos, the first here counts.
PHOTO_COLUMNS = (
    *("filepath", "filepaths", "imagepath", "path", "filename", "filenames", "file", "fname"),
    *("imagename", "image", "images", "img", "photo", "picture", "imageid", "idcode", "id", "name"),
)
LABEL_COLUMNS = (
    *("label", "labels", "labelname", "labelid", "class", "classes", "classname", "classid"),
    *("category", "categoryname", "categoryid", "target", "breed", "species", "diagnosis", "dx"),
)
# These may as well say where a photo came from, so they count only if they name a split.
LOOSE_SPLIT_COLUMNS = ("set", "dataset", "subset", "partition", "phase", "usage")
FLAG_COLUMNS: dict[str, tuple[Split, Split]] = {  # the split if false, and if true
    "istrain": ("test", "train"),
    "istraining": ("test", "train"),
    "isvalid": ("train", "val"),
    "istest": ("train", "test"),
}
FLAGS = {"": False, "0": False, "false": False, "no": False, "1": True, "true": True, "yes": True}
NO_LABEL = re.compile(r"NA|N/A|n/a|NaN|nan|NULL|null|#N/A|#[A-Z/0]+[!?]")
WHOLE_AS_FLOAT = re.compile(r"-?\d+[.,]00?|-?\d(\.\d+)?[eE]\+0\d")  # as pandas and numpy write
MAX_LABEL_LENGTH = 255
SAMPLE_ROWS = 200


class NoLabels(BadInput):
    """The table may be sound, but it is about something else."""


@dataclass(frozen=True)
class Claim:
    row: Row
    photo: str  # as written
    label: str  # empty if the row gives none
    split: Split | None


def read_claims(path: Path, finder: Finder, expected: bool) -> list[Claim]:
    """Unless labels are `expected` in this table, only a column's name can make it the labels."""
    try:
        header = _header(path, finder)
        rows = list(rows_below(header))
    except BadInput as error:
        if expected:
            raise
        raise NoLabels(str(error)) from error
    photo = _photo_column(header, rows, finder)
    # Totals, units and notes say nothing about the columns.
    found = {row.line: row for row in rows if finder.find(row.at(photo))}
    split_column, split = _splits(header, list(found.values()))
    others = [
        name
        for place, name in enumerate(header.columns)
        if name and place != photo and column_key(name) not in (*PHOTO_COLUMNS, split_column)
    ]
    label = _labels(header, list(found.values()), others, expected)
    return [
        Claim(row, row.at(photo), label(row), split(row))
        if row.line in found
        else Claim(row, row.at(photo), "", None)
        for row in rows
    ]


def _header(path: Path, finder: Finder) -> Header:
    def is_known(cells: Sequence[str]) -> bool:
        known = any(column_key(cell) in PHOTO_COLUMNS + LABEL_COLUMNS for cell in cells)
        return known and not any(map(PICTURE_ENDING.search, cells))

    first = find_header(
        path, lambda c: _filled(c) and (is_known(c) or any(map(PICTURE_ENDING.search, c)))
    ) or find_header(path, lambda c: _filled(c) and any(map(finder.find, c)))
    if first is None:
        raise NoLabels(f"{path} has no header line with columns such as filename and label.")
    if is_known(first.columns):
        return first
    # A row came first. Its header is in other words than ours, or there is none.
    above = find_header(path, lambda c: len(c) == len(first.columns) and _filled(c)) or first
    if above.line < first.line and above.separator == first.separator:
        return above
    names = tuple(f"column {n}" if cell else "" for n, cell in enumerate(first.columns, start=1))
    places = {column_key(name): place for place, name in enumerate(names)}
    return replace(first, line=first.line - 1, columns=names, places=places)


def _filled(cells: Sequence[str]) -> bool:
    """Not a title padded with separators. pandas leaves the first column's name empty."""
    return any(cells[1:])


def _photo_column(header: Header, rows: Sequence[Row], finder: Finder) -> int:
    named = [header.places[key] for key in PHOTO_COLUMNS if key in header.places]
    for place in named:
        if any(finder.find(row.at(place)) for row in rows):
            return place

    def photos(place: int) -> int:
        return len({row.at(place) for row in rows[:SAMPLE_ROWS] if finder.find(row.at(place))})

    # Row numbers and numbered classes can look like the names of numbered photos.
    places = [p for p, name in enumerate(header.columns) if column_key(name) not in LABEL_COLUMNS]
    best = max(places, key=lambda p: (photos(p), bool(header.columns[p])), default=None)
    if not named and best is not None and photos(best):
        return best
    if not rows:
        raise NoLabels(f"{header.path} has no rows below its header.")
    example = rows[0].at(named[0] if named else 0)[:80]
    raise NoLabels(
        f"{header.path}, line {rows[0].line}: there is no photo {example!r}, nor any other that "
        "the table names. Put the photos, unpacked, beside it or in a folder beside it."
    )


def _splits(header: Header, rows: Sequence[Row]) -> tuple[str, Callable[[Row], Split | None]]:
    """The key of the column that gives the splits, if any does, and how to read it."""

    def named(text: str) -> Split | None:
        if text and not split_in(text):
            raise ValueError(text)
        return split_in(text)

    loose = (k for k in LOOSE_SPLIT_COLUMNS if k in header and any(split_in(r[k]) for r in rows))
    if key := "split" if "split" in header else next(loose, ""):
        return key, lambda row: row.parsed(key, named, "train, val or test")
    if key := next(filter(header.__contains__, FLAG_COLUMNS), ""):
        return key, lambda row: FLAG_COLUMNS[key][row.parsed(key, _flag, "1 or 0")]
    return "", lambda _: None


def _labels(
    header: Header, rows: Sequence[Row], others: Sequence[str], expected: bool
) -> Callable[[Row], str]:
    where = f"{header.path}, line {max(1, header.line)}"
    fix = "Give the column that holds the classes the name 'label'."
    if known := [name for name in others if column_key(name) in LABEL_COLUMNS]:
        first = min(known, key=lambda name: LABEL_COLUMNS.index(column_key(name)))
        alike = [name for name in known if _same_classes(rows, first, name)]
        if len(alike) < len(known) and column_key(first) not in ("label", "labels"):
            raise BadInput(f"{where}: the classes could be in {' or '.join(known)}. {fix}")
        # Of a number and a name for the same classes, people would rather read the name.
        column = min(alike, key=lambda n: (all(_label(r, n).isdigit() for r in rows), n != first))
        return lambda row: _label(row, column)
    if expected and (classes := _one_hot(header, rows, others)):
        return lambda row: _marked(row, classes)
    # A column with another value in every row holds captions or measurements.
    if len(others) == 1 and expected and len({row[others[0]] for row in rows}) < len(rows):
        return lambda row: _label(row, others[0])
    columns = ", ".join(filter(None, header.columns))[:200]
    raise NoLabels(f"{where}: none of the columns {columns} is clearly the class. {fix}")


def _same_classes(rows: Sequence[Row], first: str, second: str) -> bool:
    pairs = {(row[first], row[second]) for row in rows}
    return len(pairs) == len({a for a, _ in pairs}) == len({b for _, b in pairs})


def _one_hot(header: Header, rows: Sequence[Row], columns: Sequence[str]) -> dict[int, str]:
    """The columns that each mark one class, by their place; none if the table is not like that."""
    classes, marks = {}, 0
    for name in columns:
        place = header.places[column_key(name)]
        counts = Counter(row.at(place) for row in rows)
        flags = [(FLAGS.get(_plain(text).lower()), n) for text, n in counts.items() if text]
        if 2 * sum(n for flag, n in flags if flag is None) < sum(n for _, n in flags):
            classes[place] = name
            marks += sum(n for flag, n in flags if flag)
    # Beside columns of other kinds, these could as well say that a photo is blurred or indoors.
    plausible = len(classes) == len(columns) or abs(marks - len(rows)) <= len(rows) / 100
    return classes if len(classes) > 1 and plausible else {}


def _marked(row: Row, classes: dict[int, str]) -> str:
    marked = [
        name
        for place, name in classes.items()
        if row.at(place) != "0" and row.parsed(name, _flag, "1 or 0")
    ]
    if len(marked) > 1:
        raise row.problem(
            f"both {marked[0]!r} and {marked[1]!r} are marked, but a photo has one class. "
            "Mark one, or delete the row."
        )
    return _class_name(row, marked[0]) if marked else ""


def _label(row: Row, column: str) -> str:
    return "" if NO_LABEL.fullmatch(row[column]) else _class_name(row, row[column])


def _class_name(row: Row, text: str) -> str:
    if len(text) > MAX_LABEL_LENGTH:
        raise row.problem(
            f"the class {text[:40]!r}... is longer than {MAX_LABEL_LENGTH} characters; shorten it."
        )
    return _plain(text)


def _flag(text: str) -> bool:
    return FLAGS[_plain(text).lower()]


def _plain(text: str) -> str:
    """One spelling for what people read as the same."""
    if WHOLE_AS_FLOAT.fullmatch(text) and (number := float(text.replace(",", "."))).is_integer():
        return str(int(number))
    text = re.sub(r"[\s\x00-\x1f\x7f-\x9f]+", " ", text).strip()
    return unicodedata.normalize("NFKC" if text.isdecimal() else "NFC", text)
