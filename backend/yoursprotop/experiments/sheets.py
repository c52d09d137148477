"""Galleries laid out as a sheet of patches."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from PIL import Image

from yoursprotop.concepts.postings import GALLERY_SIZE
from yoursprotop.data.display import patch_picture
from yoursprotop.engine.scoring import places
from yoursprotop.experiments import plots
from yoursprotop.experiments.reports import Column, Number, Row
from yoursprotop.experiments.runs import Run, Stage
from yoursprotop.labels import Labels

# Lengths are in patches.
PATCH_INCHES = 0.62
SIDE, CAPTION, GUTTER, BLOCK_GAP, HEADING = 0.94, 0.3, 0.5, 0.35, 0.7
CONCEPT_COLOURS = {"A": "#ffb000", "B": "#00c2d1"}
TERMS = "The sheets show parts of the training photos: share them only where those may go."


class Shown(Row):
    """A gallery on a sheet."""

    seed: Annotated[int, Column("Seed")]
    kind: Annotated[str, Column("Gallery")]
    prototype: Annotated[int, Column("Prototype")]
    inconsistency: Annotated[Number, Column("Inconsistency", ".2f")]
    patches: Annotated[int, Column("Patches")]
    labelled: Annotated[int, Column("Of those, labelled")]
    purity: Annotated[Number, Column("Purity", ".2f")]
    pattern_purity: Annotated[Number, Column("PP", ".2f")]


@dataclass(frozen=True)
class Gallery:
    row: Shown
    tiles: Sequence[tuple[Image.Image, str | None]]  # each patch's picture and label

    @property
    def caption(self) -> str:
        row = self.row
        scores = {
            "inconsistency": row.inconsistency,
            "purity": row.purity,
            "PP": row.pattern_purity,
        }
        known = (f", {name} {score:.2f}" for name, score in scores.items() if score is not None)
        return f"{row.kind}: prototype {row.prototype}{''.join(known) if self.tiles else ', empty'}"


Block = Sequence[Sequence[Gallery]]  # lines of galleries side by side


def gallery(
    run: Run, stage: Stage, kind: str, prototype: int, labels: Labels, inconsistency: Number = None
) -> Gallery:
    tiles = []
    for patch, (entry, box) in places(stage, prototype).items():
        with Image.open(stage.model.folder.photo(entry.digest)) as photo:
            tiles.append((patch_picture(photo, box), labels.get(patch)))
    row = Shown(
        data=run.name,
        seed=run.seed,
        kind=kind,
        prototype=prototype,
        inconsistency=inconsistency,
        patches=len(tiles),
        labelled=sum(label is not None for _, label in tiles),
        purity=stage.purity([prototype])[0],
        pattern_purity=stage.pattern_purity([prototype]),
    )
    return Gallery(row, tiles)


def rows_of(blocks: Sequence[Block]) -> list[Shown]:
    return [one.row for block in blocks for line in block for one in line]


def file_tail(run: Run) -> str:
    return f"-{run.name}-seed{run.seed}"


@plots.styled
def sheet(title: str, blocks: Sequence[Block]) -> Figure:
    lines = [line for block in blocks for line in block]
    width = max(map(len, lines)) * (GALLERY_SIZE + GUTTER) + GUTTER
    height = HEADING + len(lines) * (CAPTION + 1) + len(blocks) * BLOCK_GAP
    figure = Figure((width * PATCH_INCHES, height * PATCH_INCHES))
    axes = figure.add_axes((0, 0, 1, 1))
    axes.text(GUTTER, HEADING - 0.2, title, fontsize=11, fontweight="bold")
    top = HEADING
    for block in blocks:
        for line in block:
            for place, one in enumerate(line):
                _draw(axes, one, GUTTER + place * (GALLERY_SIZE + GUTTER), top + CAPTION)
            top += CAPTION + 1
        top += BLOCK_GAP
    axes.set(xlim=(0, width), ylim=(height, 0))
    axes.set_axis_off()
    return figure


def _draw(axes: Axes, gallery: Gallery, left: float, top: float) -> None:
    axes.text(left, top - 0.08, gallery.caption, fontsize=8)
    for place, (picture, label) in enumerate(gallery.tiles):
        x = left + place
        axes.imshow(np.asarray(picture), extent=(x, x + SIDE, top + SIDE, top))
        if label:
            colour = CONCEPT_COLOURS[label]
            axes.add_patch(Rectangle((x, top), SIDE, SIDE, fill=False, edgecolor=colour, lw=2))
            badge = {"facecolor": colour, "edgecolor": "none", "pad": 1.5}
            axes.text(x + 0.04, top + 0.05, label, va="top", fontweight="bold", bbox=badge)
