"""Table 1: accuracy and purity before and after automatic splits."""

from collections import deque
from collections.abc import Sequence
from typing import Annotated

from matplotlib.figure import Figure

from yoursprotop.experiments import plots
from yoursprotop.experiments.plots import UNSPLIT
from yoursprotop.experiments.reports import Column, Measures, Number, Result, Row, gain
from yoursprotop.experiments.runs import METHODS, Dataset, Run, Stage
from yoursprotop.progress import Report, quietly


class Scores(Row):
    method: Annotated[str, Column("Method")]
    published: bool = False
    seeds: int | None = None
    splits: Annotated[Number, Column("Splits", "g")] = None
    unconverged: Annotated[Number, Column("Not converged", "g")] = None
    accuracy: Annotated[Number, Column("Accuracy", ".1%")] = None
    accuracy_std: Number = None
    accuracy_change: Annotated[Number, Column("Its change", "+.2%")] = None
    accuracy_change_std: Number = None
    split_purity: Annotated[Number, Column("Purity, split prototypes", ".2f")] = None
    split_purity_std: Number = None
    split_purity_change: Annotated[Number, Column("Its change", "+.2f")] = None
    split_purity_change_std: Number = None
    model_purity: Annotated[Number, Column("Purity, whole model", ".2f")] = None
    model_purity_std: Number = None
    split_commonest: Annotated[Number, Column("Commonest part, split", ".2f")] = None
    split_commonest_std: Number = None
    model_commonest: Annotated[Number, Column("Commonest part, whole", ".2f")] = None
    model_commonest_std: Number = None
    split_pattern_purity: Annotated[Number, Column("PP, split prototypes", ".2f")] = None
    split_pattern_purity_std: Number = None
    model_pattern_purity: Annotated[Number, Column("PP, whole model", ".2f")] = None
    model_pattern_purity_std: Number = None
    gallery_size: Annotated[Number, Column("Patches in a split gallery", ".1f")] = None


def _published(method: str, accuracy: float, spread: Number, **others: float) -> Scores:
    row = {"method": method, "accuracy": accuracy, "accuracy_std": spread, **others}
    return Scores.model_validate({"data": "CUB, published", "published": True, **row})


# R is ResNet-50 and C is ConvNeXt-Tiny. The 0.92 is from the paper's section 4.
PUBLISHED = (
    _published("ProtoPNet R", 0.792, None, model_purity=0.44, model_purity_std=0.21),
    _published("ProtoTree R", 0.822, 0.007, model_purity=0.13, model_purity_std=0.14),
    _published("ProtoPShare R", 0.747, None, model_purity=0.43, model_purity_std=0.21),
    _published("ProtoPool R", 0.855, 0.001, model_purity=0.35, model_purity_std=0.20),
    _published("PIP-Net R", 0.820, 0.003, model_purity=0.63, model_purity_std=0.25),
    _published(
        "PIP-Net C", 0.843, 0.010, split_purity=0.84, split_purity_std=0.11, model_purity=0.92
    ),
    _published("YoursProtoP C", 0.843, 0.010, splits=10, split_purity=0.90, split_purity_std=0.10),
)
NOTES = (
    "Our ± is the sample deviation over seeds; a change is taken within each seed. The split "
    "prototypes are the parents in the unsplit row, and their children in the others.",
    "The published rows are from arXiv 2506.05533, on all 200 classes of CUB. Figures on a subset "
    "are not comparable with them, and ImageNet pretraining overlaps CUB.",
)
PLOTTED = {
    "accuracy": "Test accuracy",
    "split_purity": "Purity of the split prototypes",
    "model_purity": "Purity of the whole model",
    "split_pattern_purity": "PP of the split prototypes",
    "model_pattern_purity": "PP of the whole model",
}


def table1(datasets: Sequence[Dataset], splits: int = 10, report: Report = quietly) -> Result:
    rows = []
    for dataset in datasets:
        seeds = [_compare(run, stage, splits) for run, stage in dataset.each("Splitting", report)]
        for method in (UNSPLIT, *METHODS):
            own = [seed[method] for seed in seeds]
            rows.append(Scores.over(own, data=dataset.name, method=method))
    rows += PUBLISHED
    title = f"Table 1: before and after up to {splits} automatic splits"
    notes = [*(dataset.description for dataset in datasets), *NOTES]
    return Result(title, rows, notes, {"": _plot(title, rows)})


def _compare(run: Run, first: Stage, splits: int) -> dict[str, Measures]:
    findings = first.flagged()[:splits]
    before = _measure(first, [found.prototype for found in findings])
    compared = {UNSPLIT: before}
    for method in METHODS:
        (last,) = deque(first.split(findings, method, run.seed), maxlen=1) or [first]
        after = _measure(last, last.offspring)
        compared[method] = {
            **after,
            "splits": len(findings),
            "unconverged": last.unconverged,
            "accuracy_change": gain(before["accuracy"], after["accuracy"]),
            "split_purity_change": gain(before["split_purity"], after["split_purity"]),
        }
    return compared


def _measure(stage: Stage, chosen: Sequence[int]) -> Measures:
    measures = {"accuracy": stage.accuracy, "gallery_size": stage.gallery_size(chosen)}
    for scope, prototypes in (("split", chosen), ("model", stage.index.head.voting)):
        measures[f"{scope}_purity"], measures[f"{scope}_commonest"] = stage.purity(prototypes)
        measures[f"{scope}_pattern_purity"] = stage.pattern_purity(prototypes)
    return measures


@plots.styled
def _plot(title: str, rows: Sequence[Scores]) -> Figure:
    lines = [
        (f"{row.data}: {row.method}", plots.COLOURS.get(row.method, plots.PUBLISHED_COLOUR), row)
        for row in rows
    ]
    figure = plots.dots(title, lines, PLOTTED, across=3)
    for panel in figure.axes:
        if panel.get_title() != PLOTTED["accuracy"]:
            panel.set_xlim(0, 1.05)  # or a change in the third digit would fill the panel
    return figure
