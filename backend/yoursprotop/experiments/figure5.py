"""Figure 5: pattern purity and accuracy against the number of splits chosen from part maps."""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import Annotated

from matplotlib.figure import Figure

from yoursprotop.errors import BadInput
from yoursprotop.experiments import plots
from yoursprotop.experiments.plots import UNSPLIT
from yoursprotop.experiments.reports import Column, Measures, Number, Result, Row, gain
from yoursprotop.experiments.runs import METHODS, Dataset, Stage
from yoursprotop.labels import LEAST_PATCHES
from yoursprotop.progress import Report, quietly

TITLE = "Figure 5: pattern purity and accuracy against the number of splits"
POINTS = 10  # on a curve; each reads the part maps of every gallery so far
NOTE = (
    "± is the sample deviation over seeds; a change is taken within each seed. The labels are "
    "simulated from the part maps that also score the result, as in the paper, which gives this "
    "figure without its numbers. A curve ends where some seed has no mixed prototype left."
)


class Point(Row):
    method: Annotated[str, Column("Method")]
    splits: Annotated[int, Column("Splits")]
    seeds: int
    unconverged: Annotated[float, Column("Not converged", "g")]
    pattern_purity_before: Annotated[float, Column("PP of the parents", ".3f")]
    pattern_purity_before_std: Number
    pattern_purity: Annotated[Number, Column("PP of their children", ".3f")]
    pattern_purity_std: Number
    pattern_purity_change: Annotated[Number, Column("Change", "+.3f")]
    pattern_purity_change_std: Number
    gallery_size: Annotated[float, Column("Patches in a child's gallery", ".1f")]
    accuracy_before: Number
    accuracy_before_std: Number
    accuracy: Annotated[Number, Column("Accuracy", ".1%")]
    accuracy_std: Number
    accuracy_change: Annotated[Number, Column("Its change", "+.2%")]
    accuracy_change_std: Number


def without_part_maps(name: str) -> BadInput:
    return BadInput(
        f"{name} has no part maps, from which Figure 5 chooses its concepts. Give FunnyBirds, or "
        "the model `demo` that `yoursprotop demo` fits."
    )


def figure5(datasets: Sequence[Dataset], splits: int = 30, report: Report = quietly) -> Result:
    for dataset in datasets:
        if not dataset.has_part_maps:
            raise without_part_maps(dataset.name)
    curves = {dataset.name: _curves(dataset, splits, report) for dataset in datasets}
    rows = [row for some in curves.values() for row in some]
    return Result(TITLE, rows, [*(one.description for one in datasets), NOTE], {"": _plot(curves)})


def _curves(dataset: Dataset, splits: int, report: Report) -> list[Point]:
    chosen = [stage.mixed_by_parts() for _, stage in dataset.each("Labelling", report)]
    # Every point then averages over the same seeds.
    most = min(splits, *map(len, chosen))
    if not most:
        raise BadInput(
            f"A seed of {dataset.name} has no prototype whose gallery shows two patterns of "
            f"{LEAST_PATCHES} patches each, so there is nothing to split."
        )
    step = math.ceil(most / POINTS)
    counts = {1, *range(step, most, step), most}
    points: dict[tuple[str, int], list[Measures]] = defaultdict(list)
    for (run, first), findings in zip(dataset.each("Splitting", report), chosen, strict=True):
        for method in METHODS:
            for count, stage in enumerate(first.split(findings[:most], method, run.seed), start=1):
                if count in counts:
                    points[method, count].append(_measure(first, stage))
    return [
        Point.over(seeds, data=dataset.name, method=method, splits=count)
        for (method, count), seeds in points.items()
    ]


def _measure(first: Stage, stage: Stage) -> Measures:
    before, after = first.pattern_purity(stage.parents), stage.pattern_purity(stage.offspring)
    return {
        "unconverged": stage.unconverged,
        "pattern_purity_before": before,
        "pattern_purity": after,
        "pattern_purity_change": gain(before, after),
        "gallery_size": stage.gallery_size(stage.offspring),
        "accuracy_before": first.accuracy,
        "accuracy": stage.accuracy,
        "accuracy_change": gain(first.accuracy, stage.accuracy),
    }


@plots.styled
def _plot(curves: dict[str, list[Point]]) -> Figure:
    figure, axes = plots.panels(TITLE, 2, len(curves), height=2.6)
    columns = {"pattern_purity": "PP of the split prototypes", "accuracy": "Test accuracy"}
    for place, (name, rows) in enumerate(curves.items()):
        top, bottom = own = axes[place :: len(curves)]
        for panel, (column, label) in zip(own, columns.items(), strict=True):
            lines = [(UNSPLIT, METHODS[0], f"{column}_before"), *((m, m, column) for m in METHODS)]
            for line, method, y in lines:
                look = {"label": line, "color": plots.COLOURS[line], "marker": plots.MARKERS[line]}
                plots.curve(
                    panel, [one for one in rows if one.method == method], "splits", y, **look
                )
            panel.set_ylabel(label)
        top.set_title(name)
        top.legend()
        bottom.set_xlabel("Splits")
    return figure
