"""First kernels for the quick fit: clusters of the patches that tell the classes apart."""

import math

import torch
from torch import Tensor
from torch.nn import functional

from yoursprotop.net.features import chunks

SAMPLE_PATCHES = 20_000
KMEANS_ROUNDS = 10


def class_directions(
    features: Tensor, labels: Tensor, classes: int, device: torch.device
) -> Tensor:
    """A ridge classifier on each photo's mean feature: (classes, width)."""
    width = features.shape[-1]
    gram, moments = torch.zeros(width, width), torch.zeros(width, classes)
    for start, chunk in chunks(features, device):
        pooled = chunk.mean(dim=1).cpu()
        gram.addmm_(pooled.T, pooled)
        targets = functional.one_hot(labels[start : start + len(chunk)], classes) - 1 / classes
        moments.addmm_(pooled.T, targets)
    ridge = gram.trace() / width * torch.eye(width)
    directions: Tensor = torch.linalg.solve(gram + ridge + 1e-6 * torch.eye(width), moments)
    return directions.T


def sample_patches(
    features: Tensor, labels: Tensor, directions: Tensor, share: float, seed: torch.Generator
) -> tuple[Tensor, Tensor]:
    """From a bounded number of photos: the `share` of patches with most evidence, and others."""
    cells = features.shape[1]
    count = math.ceil(share * cells)
    telling, others = [], []
    for photo in torch.randperm(len(features), generator=seed)[: SAMPLE_PATCHES // count].tolist():
        patches = features[photo].float()
        order = (patches @ directions[labels[photo]]).argsort(descending=True)
        telling.append(patches[order[:count]])
        others.append(patches[order[count:][torch.randperm(cells - count, generator=seed)[:count]]])
    return torch.cat(telling), torch.cat(others)


def spherical_kmeans(points: Tensor, count: int, seed: torch.Generator) -> Tensor:
    points = functional.normalize(points, dim=1)
    centres = points[torch.randperm(len(points), generator=seed)[:count].to(points.device)]
    for _ in range(KMEANS_ROUNDS):
        nearest = torch.cat([(some @ centres.T).argmax(dim=1) for some in points.split(2048)])
        # The old centre stays in the sum, so a cluster that loses its points keeps its place.
        centres = functional.normalize(centres.index_add(0, nearest, points), dim=1)
    return centres
