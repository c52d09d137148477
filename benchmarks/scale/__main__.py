"""Every feature's time and memory: python -m benchmarks.scale WORKSPACE [MODEL] [--photos N]"""

import tempfile
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from benchmarks.report import heading
from benchmarks.scale import features, synthetic
from benchmarks.scale.subject import Subject
from yoursprotop.service import models
from yoursprotop.store.workspace import Workspace


class Through(StrEnum):
    PYTHON = "python"
    REST = "rest"
    COMMANDS = "commands"


RUNS = {
    Through.PYTHON: features.through_python,
    Through.REST: features.through_rest,
    Through.COMMANDS: features.through_commands,
}


def main(
    workspace: Path,
    model: Annotated[str, typer.Argument()] = "synthetic",
    photos: Annotated[
        int | None,
        typer.Option(min=synthetic.BLOCK, help="Make a missing model of so many: 0.2 MB each."),
    ] = None,
    through: Annotated[list[Through] | None, typer.Option(help="Only these ways in.")] = None,
) -> None:
    """A figure is the median of the later calls, then the first call's time.

    Dense passes and other slow baselines are scaled up from a sample.
    """
    original = Workspace(workspace)
    if photos and model not in {one.name for one in models.models(original)}:
        synthetic.build(original, model, photos)
    with tempfile.TemporaryDirectory() as scratch:
        subject = Subject(original, model, Path(scratch))
        index = subject.index
        print(
            f"{model}: {len(index.labels):,} training photos, {index.head.weights.shape[1]} "
            f"classes, {len(index.head.listed):,} prototypes, {len(index.root.patches):,} postings"
        )
        heading()
        for way in through or Through:
            RUNS[way](subject)


if __name__ == "__main__":
    typer.run(main)
