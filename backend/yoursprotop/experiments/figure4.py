"""Figure 4: what Algorithm 1 flags, against the minimal clique size Q."""

from collections.abc import Sequence
from typing import Annotated

from matplotlib.figure import Figure

from yoursprotop.concepts.cliques import Detector, detect
from yoursprotop.concepts.index import Index
from yoursprotop.concepts.postings import GALLERY_SIZE
from yoursprotop.experiments import plots
from yoursprotop.experiments.reports import Column, Measures, Number, Result, Row, mean
from yoursprotop.experiments.runs import Dataset
from yoursprotop.progress import Report, quietly

TITLE = "Figure 4: flagged prototypes against the minimal clique size"
SIZES = range(1, GALLERY_SIZE // 2 + 1)  # two larger cliques would not fit in a gallery
NOTE = (
    "± is the sample deviation over seeds. The threshold is searched anew for each Q, and a seed "
    "that flags nothing has no dissimilarity. The paper gives this figure without its numbers."
)


class Flags(Row):
    least_clique: Annotated[int, Column("Q")]
    seeds: int
    prototypes: Annotated[float, Column("Prototypes", ".1f")]
    flagged: Annotated[float, Column("Flagged", ".1f")]
    flagged_std: Number
    dissimilarity: Annotated[Number, Column("Their mean dissimilarity", ".3f")]
    dissimilarity_std: Number
    threshold: Annotated[Number, Column("Threshold", ".2f")]
    threshold_std: Number


def figure4(datasets: Sequence[Dataset], report: Report = quietly) -> Result:
    curves = {}
    for dataset in datasets:
        seeds = [
            {size: measure(stage.index, size) for size in SIZES}
            for _, stage in dataset.each("Searching", report)
        ]
        curves[dataset.name] = [
            Flags.over([seed[size] for seed in seeds], data=dataset.name, least_clique=size)
            for size in SIZES
        ]
    rows = [row for curve in curves.values() for row in curve]
    return Result(TITLE, rows, [*(one.description for one in datasets), NOTE], {"": _plot(curves)})


def measure(index: Index, least_clique: int) -> Measures:
    found = detect(index, Detector(least_clique=least_clique))
    return {
        "prototypes": len(index.head.listed),
        "flagged": len(found.findings),
        "dissimilarity": mean(one.inconsistency for one in found.findings),
        "threshold": found.threshold if found.findings else None,
    }


@plots.styled
def _plot(curves: dict[str, list[Flags]]) -> Figure:
    figure, axes = plots.panels(TITLE, 1, 2)
    axes[1].sharex(axes[0])
    columns = {"flagged": "Flagged prototypes", "dissimilarity": "Their mean dissimilarity"}
    for panel, (column, label) in zip(axes, columns.items(), strict=True):
        for place, (name, rows) in enumerate(curves.items()):
            plots.curve(panel, rows, "least_clique", column, label=name, marker="os^Dv"[place % 5])
        panel.set(xlabel="Minimal clique size Q", ylabel=label, xticks=SIZES)
    axes[0].legend(axes[0].containers, curves)
    return figure
