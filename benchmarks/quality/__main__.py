"""python -m benchmarks.quality WORKSPACE MODEL... [--part held-out] [--seeds 5]"""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean, stdev
from typing import Annotated

import typer

from benchmarks.quality import prototypes, splits
from benchmarks.quality.subject import Part, Subject, narrowed
from benchmarks.quality.truth import Truth
from yoursprotop.errors import BadInput
from yoursprotop.service import local
from yoursprotop.store.workspace import Workspace


def main(
    workspace: Path,
    models: list[str],
    part: Annotated[Part, typer.Option(help="Choose settings on tuning alone.")] = "held-out",
    seeds: int = 5,
) -> None:
    """A column for each model: the mean and the standard deviation over the seeds."""
    columns = []
    for name in models:
        model = local.open_version(Workspace(workspace), name).model
        if part != "all" and not model.backbone.spec.standardised:
            raise BadInput(f"{name} was trained on all of its classes; pass --part all.")
        columns.append(measured(narrowed(model, part), seeds))
    print(f"| {part}, {seeds} seeds | {' | '.join(models)} |\n|---|{'---|' * len(models)}")
    for figure in dict.fromkeys(figure for column in columns for figure in column):
        print(f"| {figure} | {' | '.join(_spread(column[figure], seeds) for column in columns)} |")


def measured(subject: Subject, seeds: int) -> dict[str, list[float]]:
    truth = Truth(subject.model)

    def figures() -> prototypes.Figures:
        probes = list(prototypes.probes(subject))  # they draw nothing at random
        for seed in range(seeds):
            yield from probes
            stage = subject.fitted(seed)
            yield from prototypes.of_model(stage, truth, seed)
            yield from splits.of_many_splits(stage, seed)
            if truth.known:
                yield from splits.of_labels_and_detectors(stage, truth, seed)

    values: dict[str, list[float]] = defaultdict(list)
    for figure, value in figures():
        if value is not None:
            values[figure].append(value)
    return values


def _spread(values: Sequence[float], seeds: int) -> str:
    if not values:
        return ""
    digits = 2 if max(map(abs, values)) > 1 else 3
    spread = f" ± {stdev(values):.{digits}f}" if len(set(values)) > 1 else ""
    fewer = f" ({len(values)} of {seeds} seeds)" if len(values) < seeds else ""
    return f"{fmean(values):.{digits}f}{spread}{fewer}"


if __name__ == "__main__":
    typer.run(main)
