"""The linear algebra that the quick fit is built from."""

import torch
from torch import Tensor
from torch.nn import functional

KMEANS_ROUNDS = 6


def whitener(scatter: Tensor, ridge: float) -> Tensor:
    """The inverse of a scatter matrix that is scaled to a mean variance of 1, plus a ridge."""
    variance = scatter.diagonal().mean().clamp(min=1e-12)
    inverse: Tensor = torch.linalg.inv(
        scatter / variance + ridge * torch.eye(len(scatter)).to(scatter)
    )
    return inverse


def scatter_of(deviations: Tensor) -> Tensor:
    """(..., width) -> (width, width)."""
    flat = deviations.flatten(0, -2)
    return flat.T @ flat


def spherical_kmeans(points: Tensor, count: int, seed: torch.Generator) -> Tensor:
    """Unit centres: `count` of them, or one for each point if there are fewer."""
    points = functional.normalize(points, dim=1)
    centres = points[_spread_out(points, min(count, len(points)), seed)]
    for _ in range(KMEANS_ROUNDS):
        nearest = torch.cat([(some @ centres.T).argmax(dim=1) for some in points.split(2048)])
        # The old centre stays in the sum, so a cluster that loses its points keeps its place.
        centres = functional.normalize(centres.index_add(0, nearest, points), dim=1)
    return centres


def _spread_out(points: Tensor, count: int, seed: torch.Generator) -> list[int]:
    """k-means++. Drawn evenly, the first centres would miss a part as small as an eye."""
    chosen, distances = [], torch.ones(len(points))
    for _ in range(count):
        chosen.append(int(torch.multinomial(distances**2 + 1e-12, 1, generator=seed)))
        distances = distances.minimum(1 - (points @ points[chosen[-1]]).cpu())
    return chosen
