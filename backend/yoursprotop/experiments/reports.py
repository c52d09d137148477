"""An experiment's result, and the files that it is written to."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean, stdev
from typing import Annotated, Any, Self

from matplotlib.figure import Figure

from yoursprotop.files import Record, as_text, publishing
from yoursprotop.markdown import plain, table
from yoursprotop.schemas.base import Answer
from yoursprotop.spreadsheet import as_csv

Measures = Mapping[str, float | None]  # one seed's, by column
Number = float | None
SPREAD = "_std"


@dataclass(frozen=True)
class Column:
    """How Markdown shows a field. A field with none is in the CSV alone."""

    title: str
    style: str = ""


class Row(Record):
    """A line of a table. A field that ends in `_std` is the deviation of its namesake."""

    data: Annotated[str, Column("Data")]

    @classmethod
    def over(cls, seeds: Sequence[Measures], **fixed: object) -> Self:
        """The mean and sample deviation of each measure, over the seeds that have it."""
        fields: dict[str, object] = {"seeds": len(seeds)}
        for name in seeds[0]:
            values = [value for seed in seeds if (value := seed[name]) is not None]
            fields[name] = mean(values)
            fields[name + SPREAD] = stdev(values) if len(values) > 1 else None
        return cls.model_validate(fields | fixed)

    def estimate(self, name: str) -> tuple[Number, Number]:
        return getattr(self, name), getattr(self, name + SPREAD, None)


@dataclass(frozen=True)
class Result:
    title: str
    rows: Sequence[Row]  # of one kind
    notes: Sequence[str]
    figures: Mapping[str, Figure]  # by what follows the experiment's name in the file's


class Written(Answer):
    experiment: str
    title: str
    rows: list[dict[str, Any]]
    notes: list[str]
    csv: str
    markdown: str
    figures: list[str]


def mean(values: Iterable[float]) -> Number:
    some = list(values)
    return fmean(some) if some else None


def gain(before: Number, after: Number) -> Number:
    return None if before is None or after is None else after - before


def write(result: Result, experiment: str, folder: Path) -> Written:
    figures = {folder / f"{experiment}{tail}.png": one for tail, one in result.figures.items()}
    for path, figure in figures.items():
        with publishing(path) as scratch:
            figure.savefig(scratch)
    csv, markdown = folder / f"{experiment}.csv", folder / f"{experiment}.md"
    texts = {csv: "".join(as_csv(type(result.rows[0]), [result.rows])), markdown: page(result)}
    for path, text in texts.items():
        with publishing(path) as scratch:
            scratch.write_text(text, encoding="utf-8", newline="")
    return Written(
        experiment=experiment,
        title=result.title,
        rows=[row.model_dump() for row in result.rows],
        notes=list(result.notes),
        csv=as_text(csv),
        markdown=as_text(markdown),
        figures=list(map(as_text, figures)),
    )


def page(result: Result) -> str:
    """Markdown, without the columns that no row has."""
    columns = {
        name: column
        for name, field in type(result.rows[0]).model_fields.items()
        for column in field.metadata
        if isinstance(column, Column) and any(getattr(row, name) is not None for row in result.rows)
    }
    rows = ([_cell(row, name, one.style) for name, one in columns.items()] for row in result.rows)
    lines = table([column.title for column in columns.values()], rows)
    notes = (f"- {plain(note)}" for note in result.notes)
    return "\n".join([f"# {result.title}", "", lines, *notes, ""])


def _cell(row: Row, name: str, style: str) -> str:
    value, spread = row.estimate(name)
    shown = "" if value is None else format(value, style)
    return shown if spread is None else f"{shown} ± {format(spread, style.lstrip('+'))}"
