"""Tell the object from its background, given only that people tend to photograph it centred."""

import math
from dataclasses import dataclass

import torch
from torch import Tensor

from yoursprotop.training.linear import scatter_of, whitener

MIDDLE = 0.35  # of the photo's side
RIDGE = 10.0


@dataclass(frozen=True, eq=False)
class Foreground:
    """A linear score of a patch: about 0 on the background and 1 on the object, wherever it is."""

    direction: Tensor
    offset: Tensor

    def __call__(self, features: Tensor) -> Tensor:
        return features @ self.direction - self.offset


def find_foreground(photos: Tensor) -> Foreground:
    """From (photos, cells, width): what sets middles apart from rims, refined once."""
    grid = math.isqrt(photos.shape[1])
    steps = (torch.arange(grid, device=photos.device) - (grid - 1) / 2).abs()
    ring = torch.maximum(steps[:, None], steps).flatten()
    middle, rim = ring <= max(0.5, MIDDLE * grid / 2), ring == ring.max()
    metric = whitener(scatter_of(photos), RIDGE)

    def separating(inside: Tensor, outside: Tensor) -> Foreground:
        direction = metric @ (_mean(inside) - _mean(outside))
        scores = photos @ direction
        low, high = scores[:, rim].median(), scores[:, middle].quantile(0.75)
        span = (high - low).clamp(min=1e-6)
        return Foreground(direction / span, low / span)

    on_object = separating(photos[:, middle], photos[:, rim])(photos) > 0.5
    return separating(photos[on_object], photos[~on_object])


def _mean(patches: Tensor) -> Tensor:
    flat = patches.flatten(0, -2)
    return flat.sum(dim=0) / max(1, len(flat))
