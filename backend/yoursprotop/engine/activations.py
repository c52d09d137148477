"""The photo-by-prototype table of a version."""

import csv
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray

from yoursprotop.engine.snapshot import Snapshot
from yoursprotop.files import publishing
from yoursprotop.study.exports import FORMULA_START

DECIMALS = 4  # the index is exact to these


@dataclass(frozen=True, eq=False)
class Activations:
    values: NDArray[np.float32]  # (photos, prototypes), max-pooled; 0 below the presence cut-off
    prototypes: NDArray[np.int64]  # each column's id
    photos: NDArray[np.str_]  # each row's path within its collection
    splits: NDArray[np.str_]
    classes: NDArray[np.str_]


def activations(at: Snapshot) -> Activations:
    """On whole photos, training photos first."""
    views = [view for view in at.model.views if not view.cropped]
    entries = [(view, entry) for view in views for entry in at.model.catalog.photos[view.split]]
    pooled = [at.model.index(at.version, view).presence(at.head.listed) for view in views]
    return Activations(
        values=torch.cat(pooled).to_dense().numpy(),
        prototypes=np.array(at.head.listed, dtype=np.int64),
        photos=np.array([entry.name for _, entry in entries]),
        splits=np.array([view.split for view, _ in entries]),
        classes=np.array([at.classes[entry.label] for _, entry in entries]),
    )


def save(at: Snapshot, file: Path) -> None:
    table = activations(at)
    described = zip(table.photos, table.splits, table.classes, strict=True)
    with publishing(file) as scratch, scratch.open("w", encoding="utf-8", newline="") as text:
        writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
        writer.writerow(["photo", "split", "photo_class", *(f"p{id}" for id in table.prototypes)])
        for texts, values in zip(described, table.values, strict=True):
            # A spreadsheet would run some names as formulas.
            cells = [FORMULA_START.sub("'", str(one)) for one in texts]
            writer.writerow(cells + values.astype(float).round(DECIMALS).tolist())
