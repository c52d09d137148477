"""Where one prototype fires."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import torch
from torch import Tensor

from yoursprotop.net.head import PRESENCE_CUTOFF

GALLERY_SIZE = 10


@dataclass(frozen=True, eq=False)
class Postings:
    """The patches at or above the cut-off. A patch is `photo * cells + cell`."""

    patches: Tensor  # each once
    activations: Tensor
    cells: int

    @cached_property
    def peaks(self) -> "Postings":
        """The strongest patch of each photo, strongest first; ties go to the earlier patch."""
        # Patches come nearly in order, and NumPy's stable sort then takes linear time.
        by_patch = self.patches.numpy().argsort(stable=True)
        photos = self.patches.numpy()[by_patch] // self.cells
        activations = self.activations.numpy()[by_patch]
        opens = np.diff(photos, prepend=-1) > 0
        most = np.maximum.reduceat(activations, np.flatnonzero(opens))
        tops = np.flatnonzero(activations == most[opens.cumsum() - 1])
        firsts = tops[np.diff(photos[tops], prepend=-1) > 0]
        order = firsts[(-activations[firsts]).argsort(stable=True)]
        return self.at(torch.from_numpy(by_patch[order]))

    @cached_property
    def photos(self) -> Tensor:
        return self.patches // self.cells

    @property
    def gallery(self) -> "Postings":
        return self.peaks.at(slice(GALLERY_SIZE))

    def at(self, places: Tensor | slice) -> "Postings":
        return Postings(self.patches[places], self.activations[places], self.cells)

    def scaled(self, shares: Tensor) -> "Postings":
        activations = self.activations * shares
        return Postings(self.patches, activations, self.cells).at(activations >= PRESENCE_CUTOFF)

    def presence(self, photos: int) -> Tensor:
        """The pooled activation in each photo."""
        return torch.zeros(photos).scatter_reduce(0, self.photos, self.activations, "amax")

    def peak_in(self, photo: int) -> tuple[float, int]:
        """The pooled activation in one photo, and its cell."""
        peaks = self.peaks
        for place in np.flatnonzero(peaks.photos.numpy() == photo).tolist():
            return float(peaks.activations[place]), int(peaks.patches[place]) % self.cells
        return 0, 0

    def __len__(self) -> int:
        return len(self.patches)


def strongest(members: list[Postings]) -> Postings:
    """The per-patch maximum."""
    patches = torch.cat([member.patches for member in members])
    activations = torch.cat([member.activations for member in members])
    order = activations.argsort(descending=True, stable=True)
    return Postings(patches, activations, members[0].cells).at(order[first_of_each(patches[order])])


def first_of_each(keys: Tensor) -> Tensor:
    """The places where each distinct key first occurs, ascending."""
    distinct, group = keys.unique(return_inverse=True)
    first = torch.full_like(distinct, len(keys))
    return first.scatter_reduce(0, group, torch.arange(len(keys)), "amin").sort().values
