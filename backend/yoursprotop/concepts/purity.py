"""How far a gallery shows one thing, judged by a data set's part annotations."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from yoursprotop.data.collection import Box

Points = Sequence[tuple[str, float, float]]  # a photo's visible parts, in fractions of it
LEAST_PART_PIXELS = 16


@dataclass(frozen=True)
class Purity:
    best_part: float  # PIP-Net's headline figure, which a part seen once can win
    commonest_part: float  # the rate of the part that is most often in the patch


def parts_in(points: Points, box: Box) -> set[str]:
    left, top, right, bottom = box
    return {part for part, x, y in points if left <= x <= right and top <= y <= bottom}


def point_purity(gallery: Sequence[tuple[Points, Box]]) -> Purity:
    """How often a part lies in the patch, among the photos where it is visible."""
    visible = Counter(part for points, _ in gallery for part in {name for name, _, _ in points})
    hits = Counter(part for points, box in gallery for part in parts_in(points, box))
    rates = {part: count / visible[part] for part, count in hits.items()}
    if not rates:
        return Purity(0, 0)
    return Purity(
        max(rates.values()), rates[max(rates, key=lambda part: (hits[part], rates[part]))]
    )


def pattern(
    part_map: NDArray[np.uint8], box: Box, least: int = LEAST_PART_PIXELS
) -> frozenset[int]:
    """The parts that show in a patch of a square part map."""
    left, top, right, bottom = (round(edge * len(part_map)) for edge in box)
    pixels = np.bincount(part_map[top:bottom, left:right].ravel())
    return frozenset(np.flatnonzero(pixels >= least).tolist()) - {0}


def pattern_purity(patterns: Sequence[frozenset[int]]) -> float:
    """The paper's PP: the reciprocal of how many different patterns a gallery shows."""
    return 1 / len(set(patterns))
