"""Figures 6 to 8: galleries before and after their split, with the labelled patches marked."""

from collections.abc import Sequence

from yoursprotop.concepts.detection import Finding
from yoursprotop.errors import BadInput
from yoursprotop.experiments import sheets
from yoursprotop.experiments.reports import Result
from yoursprotop.experiments.runs import METHODS, Dataset, Run, Stage
from yoursprotop.progress import Report, quietly

NOTE = (
    "A and B mark the patches that the split was given. Each split builds on those before it, "
    "and its galleries are shown as they are right after it."
)


def figure6(datasets: Sequence[Dataset], splits: int = 1, report: Report = quietly) -> Result:
    """The first splits, chosen from the part maps where there are any."""
    return _examples("Figure 6", datasets, range(splits), report, by_parts=True)


def figure7(datasets: Sequence[Dataset], splits: int = 10, report: Report = quietly) -> Result:
    """The first half of the automatic splits."""
    return _examples("Figure 7", datasets, range((splits + 1) // 2), report)


def figure8(datasets: Sequence[Dataset], splits: int = 10, report: Report = quietly) -> Result:
    """The second half."""
    return _examples(
        "Figure 8", datasets, range(min((splits + 1) // 2, splits - 1), splits), report
    )


def _examples(
    figure: str, datasets: Sequence[Dataset], ranks: range, report: Report, by_parts: bool = False
) -> Result:
    rows, figures = [], {}
    for dataset in datasets:
        mapped = by_parts and dataset.has_part_maps
        source = "the part maps" if mapped else "Algorithm 1"
        for run, first in dataset.each("Splitting", report):
            findings = (first.mixed_by_parts() if mapped else first.flagged())[: ranks.stop]
            if len(findings) <= ranks.start:
                raise BadInput(
                    f"{figure} starts at split {ranks.start + 1}, but only {len(findings)} "
                    f"prototypes of {run.name} are inconsistent by {source} with seed {run.seed}."
                )
            blocks = _blocks(run, first, findings, ranks.start)
            rows += sheets.rows_of(blocks)
            title = f"{figure}: {run.name}, seed {run.seed}, with concepts from {source}"
            figures[sheets.file_tail(run)] = sheets.sheet(title, blocks)
    notes = [*(dataset.description for dataset in datasets), NOTE, sheets.TERMS]
    return Result(f"{figure}: galleries before and after their split", rows, notes, figures)


def _blocks(run: Run, first: Stage, findings: Sequence[Finding], start: int) -> list[sheets.Block]:
    """The parent, then a line for each concept with the methods side by side."""

    def children(found: Finding, stage: Stage, method: str) -> list[sheets.Gallery]:
        return [
            sheets.gallery(run, stage, f"{concept} by {method}", child, found.labels)
            for concept, child in zip("AB", stage.children[-1], strict=True)
        ]

    blocks: list[sheets.Block] = []
    chains = (first.split(findings, method, run.seed) for method in METHODS)
    for rank, (found, stages) in enumerate(zip(findings, zip(*chains, strict=True), strict=True)):
        if rank >= start:
            kind = f"Before split {rank + 1}"
            parent = sheets.gallery(
                run, first, kind, found.prototype, found.labels, found.inconsistency
            )
            pairs = (children(found, *one) for one in zip(stages, METHODS, strict=True))
            blocks.append([[parent], *zip(*pairs, strict=True)])
    return blocks
