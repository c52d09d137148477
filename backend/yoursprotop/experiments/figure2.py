"""Figure 2: inconsistent and consistent galleries."""

from collections.abc import Container, Sequence

from torch.nn import functional

from yoursprotop.concepts.index import Index
from yoursprotop.errors import BadInput
from yoursprotop.experiments import sheets
from yoursprotop.experiments.reports import Result
from yoursprotop.experiments.runs import Dataset
from yoursprotop.progress import Report, quietly

TITLE = "Figure 2: inconsistent and consistent galleries"
NOTE = (
    "Inconsistent: the first that Algorithm 1 flags, with its cliques marked A and B. Consistent: "
    "of the others, the fullest galleries whose two least alike patches are most alike."
)


def figure2(datasets: Sequence[Dataset], each: int = 5, report: Report = quietly) -> Result:
    rows, figures = [], {}
    for dataset in datasets:
        for run, stage in dataset.each("Drawing", report):
            findings = stage.flagged()
            mixed = [
                sheets.gallery(run, stage, "Inconsistent", f.prototype, f.labels, f.inconsistency)
                for f in findings[:each]
            ]
            tight = most_consistent(stage.index, {found.prototype for found in findings})[:each]
            pure = [sheets.gallery(run, stage, "Consistent", one, {}) for one in tight]
            if not mixed and not pure:
                raise BadInput(f"No prototype of {run.name} has a gallery to show.")
            blocks = [[[one] for one in some] for some in (mixed, pure)]
            rows += sheets.rows_of(blocks)
            title = f"Figure 2: {run.name}, seed {run.seed}"
            figures[sheets.file_tail(run)] = sheets.sheet(title, blocks)
    notes = [*(dataset.description for dataset in datasets), NOTE, sheets.TERMS]
    return Result(TITLE, rows, notes, figures)


def most_consistent(index: Index, flagged: Container[int]) -> list[int]:
    def tightness(prototype: int) -> tuple[int, float]:
        units = functional.normalize(index.features_at(index.postings[prototype].gallery.patches))
        return len(units), float((units @ units.T).min())

    others = (one for one in index.head.listed if one not in flagged and index.postings[one])
    return sorted(others, key=tightness, reverse=True)
