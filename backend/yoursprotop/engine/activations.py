"""The photo-by-prototype table of a version."""

import csv
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from scipy.sparse import csr_array
from torch import Tensor

from yoursprotop.engine.snapshot import Snapshot
from yoursprotop.engine.stored import View
from yoursprotop.files import publishing
from yoursprotop.spreadsheet import cell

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
    entries = [(view, one) for view in _views(at) for one in at.model.catalog.photos[view.split]]
    return Activations(
        values=torch.cat([_pooled(at, view) for view in _views(at)]).to_dense().numpy(),
        prototypes=np.array(at.head.listed, dtype=np.int64),
        photos=np.array([entry.name for _, entry in entries]),
        splits=np.array([view.split for view, _ in entries]),
        classes=np.array([at.classes[entry.label] for _, entry in entries]),
    )


def save(at: Snapshot, file: Path) -> None:
    """Nearly all of the table is zeros, so it is never held whole, and they are formatted once."""
    zeros = [",0.0"] * len(at.head.listed)
    with publishing(file) as scratch, scratch.open("w", encoding="utf-8", newline="") as text:
        writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC, lineterminator="")
        writer.writerow(["photo", "split", "photo_class", *(f"p{id}" for id in at.head.listed)])
        text.write("\r\n")
        for view in _views(at):
            pooled = _pooled(at, view).coalesce()
            rounded = pooled.values().numpy().astype(float).round(DECIMALS)
            table = csr_array((rounded, tuple(pooled.indices().numpy())), shape=pooled.shape)
            for row, entry in enumerate(at.model.catalog.photos[view.split]):
                texts = (entry.name, view.split, at.classes[entry.label])
                writer.writerow(map(cell, texts))
                own, cells = slice(*table.indptr[row : row + 2]), zeros.copy()
                for column, value in zip(table.indices[own], table.data[own].tolist(), strict=True):
                    cells[column] = f",{value}"
                text.write("".join(cells) + "\r\n")


def _views(at: Snapshot) -> list[View]:
    return [view for view in at.model.views if not view.cropped]


def _pooled(at: Snapshot, view: View) -> Tensor:
    return at.model.index(at.version, view).presence(at.head.listed)
