"""CSV that a spreadsheet opens with people's text still as text."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from itertools import chain

from pydantic import BaseModel

# A spreadsheet that separates by semicolons or tabs starts a cell after each, quoted or not.
FORMULA_START = re.compile(r"""(?:^|(?<=[;\t\r\n]))(?=[\s"]*[=+\-@])|^(?=[\t\r\n])""")


def as_csv(kind: type[BaseModel], batches: Iterable[Iterable[BaseModel]]) -> Iterator[str]:
    """A header, then one piece of text for each batch."""
    rows = ((map(cell, row.model_dump().values()) for row in batch) for batch in batches)
    pieces: Iterable[Iterable[Iterable[object]]] = chain([[kind.model_fields]], rows)
    for piece in pieces:
        text = io.StringIO()
        csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(piece)
        yield text.getvalue()


def cell(value: object) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    # A spreadsheet would run such text as a formula.
    return FORMULA_START.sub("'", value) if isinstance(value, str) else value
