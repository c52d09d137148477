"""What a patch shows, by the part annotations. Only scores and simulated users see this."""

import math
from collections import Counter
from functools import cache

import numpy as np

from yoursprotop.concepts.index import Index
from yoursprotop.concepts.purity import parts_in, pattern
from yoursprotop.data.catalog import Entry
from yoursprotop.data.collection import Box
from yoursprotop.data.layouts import creatures, funnybirds
from yoursprotop.engine.stored import StoredModel
from yoursprotop.labels import LEAST_PATCHES
from yoursprotop.net.geometry import patch_box

BACKGROUND = "background"
# One patch holds several of CUB's neighbouring points, so they cannot be told apart.
REGIONS = {
    **dict.fromkeys(("beak", "crown", "eye", "forehead", "nape", "throat"), "head"),
    **dict.fromkeys(("back", "wing"), "back and wing"),
    **dict.fromkeys(("belly", "breast"), "underside"),
}
PART_COLOURS = {"funnybirds": funnybirds.PART_COLOURS, "creatures": creatures.PART_COLOURS}


class Truth:
    def __init__(self, model: StoredModel) -> None:
        self._photos = model.catalog.photos["train"]
        self._grid = model.backbone.spec.grid
        self._part_map = cache(model.part_map)
        colours = PART_COLOURS.get(model.catalog.layout, {})
        self._mapped = (BACKGROUND, *sorted(set(colours.values())))
        self.known = any(entry.points or entry.has_part_map for entry in self._photos)

    def parts(self, patch: int) -> set[str]:
        """All that lie in the patch. A mapped body, which touches most, only if alone."""
        entry, box = self._locate(patch)
        if entry.points:
            return parts_in(entry.points, box)
        found = {self._mapped[part] for part in pattern(self._part_map(entry.digest), box)}
        return found - {"body"} or found

    def clear(self, patch: int) -> str | None:
        """The patch's region if it shows just one, as a person would want before labelling it."""
        regions = {REGIONS.get(part, part) for part in self.parts(patch)}
        return regions.pop() if len(regions) == 1 else None

    def region(self, patch: int) -> str:
        """That of the nearest point, or of the part with most pixels."""
        entry, (left, top, right, bottom) = self._locate(patch)
        if entry.points:
            _, xs, ys = zip(*entry.points, strict=True)
            if right < min(xs) or left > max(xs) or bottom < min(ys) or top > max(ys):
                return BACKGROUND
            centre = (left + right) / 2, (top + bottom) / 2
            nearest = min(entry.points, key=lambda point: math.dist(point[1:], centre))[0]
            return REGIONS.get(nearest, nearest)
        whole = self._part_map(entry.digest)
        x0, y0, x1, y1 = (round(edge * len(whole)) for edge in (left, top, right, bottom))
        pixels = np.bincount(whole[y0:y1, x0:x1].ravel(), minlength=len(self._mapped))
        shown = sorted(self.parts(patch))
        return max(shown, key=lambda part: pixels[self._mapped.index(part)], default=BACKGROUND)

    def regions(self, index: Index, prototype: int) -> Counter[str]:
        return Counter(map(self.region, index.postings[prototype].gallery.patches.tolist()))

    def is_mixed(self, index: Index, prototype: int) -> bool:
        """Enough of its gallery for a concept lies outside the gallery's commonest region."""
        counts = self.regions(index, prototype)
        return counts.total() - max(counts.values(), default=0) >= LEAST_PATCHES

    def _locate(self, patch: int) -> tuple[Entry, Box]:
        photo, cell = divmod(patch, self._grid**2)
        return self._photos[photo], patch_box(cell, self._grid)
