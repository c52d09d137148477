"""Table 2: the results of user studies, from their exports."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from matplotlib.figure import Figure

from yoursprotop.experiments import plots
from yoursprotop.experiments.answers import Export
from yoursprotop.experiments.reports import Column, Number, Result, Row
from yoursprotop.files import as_text
from yoursprotop.schemas.studies_results import StudyResults

TITLE = "Table 2: user studies"


class Study(Row):
    cohort: Annotated[str, Column("Cohort")]
    published: bool = False
    completed: Annotated[int, Column("Completed")]
    inconsistent: Annotated[Number, Column("Inconsistent prototypes", ".1%")]
    inconsistent_std: Number
    more_consistent: Annotated[Number, Column("More consistent after split", ".1%")]
    more_consistent_std: Number
    agreement_users: Annotated[Number, Column("Agreement U. vs U.", ".0%")]
    chance_users: Annotated[Number, Column("By chance", ".0%")] = None
    agreement_heuristic: Annotated[Number, Column("Agreement U. vs H.", ".0%")]
    chance_heuristic: Annotated[Number, Column("By chance", ".0%")] = None
    minutes: Annotated[Number, Column("Minutes", ".2f")]
    decisions: Annotated[Number, Column("No. decisions", ".1f")]


def _published(
    data: str,
    inconsistent: tuple[float, float],
    more_consistent: tuple[float, float],
    agreement: tuple[float, float],
    minutes: float,
    decisions: float,
) -> Study:
    return Study(
        data=f"{data}, published",
        cohort="people",
        published=True,
        completed=18,
        inconsistent=inconsistent[0],
        inconsistent_std=inconsistent[1],
        more_consistent=more_consistent[0],
        more_consistent_std=more_consistent[1],
        agreement_users=agreement[0],
        agreement_heuristic=agreement[1],
        minutes=minutes,
        decisions=decisions,
    )


PUBLISHED = (
    _published("CUB", (0.917, 0.090), (0.883, 0.069), (0.89, 0.92), 6 + 9 / 60, 120.4),
    _published("Cars", (0.861, 0.059), (0.842, 0.044), (0.87, 0.78), 9 + 45 / 60, 113.2),
    _published("Pets", (0.706, 0.246), (0.804, 0.157), (0.50, 0.54), 7 + 58 / 60, 95.2),
)
NOTES = (
    "U. vs H. is with each study's own detector; the paper's is cliques.",
    "± is the sample deviation over participants. Simulated participants answer from part "
    "annotations, at a set pace, and say nothing about people.",
    "The published rows are from arXiv 2506.05533, which does not define its agreement. Ours "
    "matches A and B the better way round, so read it beside its level by chance.",
)
PLOTTED = {
    "inconsistent": "Judged inconsistent",
    "more_consistent": "More consistent after the split",
    "minutes": "Minutes",
    "agreement_users": "Agreement between users",
    "agreement_heuristic": "Agreement with the detector",
    "decisions": "Decisions",
}


def table2(files: Sequence[Path]) -> Result:
    exports = [Export.read(file) for file in files]
    names = [export.name for export in exports]
    rows, notes = [], []
    for export in exports:
        # Every study's download has the same name.
        name = as_text(export.name if names.count(export.name) == 1 else export.path)
        rows += [_row(name, found) for found in export.results()]
        notes.append(f"{name}: a screen counts for at most {export.longest_minutes:g} minutes.")
    rows += PUBLISHED
    return Result(TITLE, rows, [*notes, *NOTES], {"": _plot(rows)})


def _row(name: str, found: StudyResults) -> Study:
    return Study(
        data=name,
        cohort=found.cohort,
        completed=found.completed,
        inconsistent=found.inconsistent.mean,
        inconsistent_std=found.inconsistent.std,
        more_consistent=found.more_consistent.mean,
        more_consistent_std=found.more_consistent.std,
        agreement_users=found.agreement_users,
        chance_users=found.measures.agreement_users.chance,
        agreement_heuristic=found.agreement_heuristic,
        chance_heuristic=found.measures.agreement_heuristic.chance,
        minutes=found.minutes,
        decisions=found.decisions,
    )


@plots.styled
def _plot(rows: Sequence[Study]) -> Figure:
    lines = [
        (row.data, plots.PUBLISHED_COLOUR, row)
        if row.published
        else (f"{row.data} ({row.cohort})", plots.MEASURED_COLOUR, row)
        for row in rows
    ]
    return plots.dots(TITLE, lines, PLOTTED, across=3)
