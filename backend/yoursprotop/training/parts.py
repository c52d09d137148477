"""Find each class's parts: the places that can be told again in photo after photo."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from yoursprotop.training.foreground import Foreground
from yoursprotop.training.linear import scatter_of, spherical_kmeans, whitener


@dataclass(frozen=True)
class PartSearch:
    per_class: int = 6
    candidates: int = 36  # for each class
    photos: int = 48  # of each class, at most
    least_foreground: float = 0.6
    rounds: int = 3
    ridge: float = 3.0
    probes: int = 12  # photos whose patch is looked for in the others
    tolerance: float = 1.0  # in cells
    most_overlap: float = 0.5  # the share of photos in which two parts may be neighbours


@dataclass(frozen=True, eq=False)
class Parts:
    means: Tensor  # (parts, width)
    owners: Tensor  # each part's class
    scatter: Tensor  # how a part's features vary between photos: by pose, light and background


def find_parts(
    photos_of: Callable[[int], Tensor],
    classes: Sequence[int],
    foreground: Foreground,
    settings: PartSearch,
    seed: torch.Generator,
) -> Parts:
    """`photos_of` gives a class's (photos, cells, width) features; one class is held at a time.

    Each candidate takes its best patch in every photo and moves to their mean. Matching
    discounts the directions in which those patches vary, which sharpens it round by round.
    """
    detectors = {c: _candidates(photos_of(c), foreground, settings, seed) for c in classes}
    for _ in range(settings.rounds):
        scatter = torch.zeros(1).to(foreground.direction)
        means = {}
        for label in classes:
            found = best_patches(photos_of(label), detectors[label])[1]
            means[label] = found.mean(dim=0)
            scatter = scatter + scatter_of(found - means[label])
        metric = whitener(scatter, settings.ridge)
        detectors = {label: means[label] @ metric for label in classes}

    kept, scatter = [], torch.zeros_like(metric)
    for label in classes:
        photos = photos_of(label)
        cells, found = best_patches(photos, detectors[label])
        places = _places(cells, photos)
        scores = repeatability(
            photos, found[: settings.probes] @ metric, places, settings.tolerance
        )
        found = found[:, best_apart(scores, places, settings)]
        kept.append(found.mean(dim=0))
        scatter += scatter_of(found - kept[-1])
    owners = torch.tensor(classes).repeat_interleave(torch.tensor([len(some) for some in kept]))
    return Parts(torch.cat(kept), owners, scatter)


def best_patches(photos: Tensor, detectors: Tensor) -> tuple[Tensor, Tensor]:
    """Each detector's best cell in each photo, and its (photos, detectors, width) features."""
    cells = (photos @ detectors.T).argmax(dim=1)
    return cells, photos.take_along_dim(cells[..., None], dim=1)


def repeatability(photos: Tensor, probes: Tensor, places: Tensor, tolerance: float) -> Tensor:
    """How often one photo's patch of a part, sought in another photo, lands on that part.

    A beak does; a stretch of plumage, or something that few photos show, does not.
    """
    landed = (photos @ probes.flatten(0, 1).T).argmax(dim=1).unflatten(1, probes.shape[:2])
    misses = (_places(landed, photos) - places[:, None]).square().sum(dim=-1)
    return (-misses / (2 * tolerance**2)).exp().mean(dim=(0, 1))


def best_apart(scores: Tensor, places: Tensor, settings: PartSearch) -> list[int]:
    """The best candidates, without those that mostly lie beside a better one."""
    beside = (places[:, :, None] - places[:, None]).abs().amax(dim=-1) <= 1
    overlap = beside.float().mean(dim=0).tolist()
    chosen: list[int] = []
    for candidate in scores.argsort(descending=True, stable=True).tolist():
        if all(overlap[candidate][other] < settings.most_overlap for other in chosen):
            chosen.append(candidate)
    return chosen[: settings.per_class]


def _candidates(
    photos: Tensor, foreground: Foreground, settings: PartSearch, seed: torch.Generator
) -> Tensor:
    patches = photos.flatten(0, 1)
    scores = foreground(patches)
    # A class that looks like the others' background still needs parts.
    count = max(int((scores > settings.least_foreground).sum()), len(patches) // 20, 1)
    return spherical_kmeans(patches[scores.topk(count).indices], settings.candidates, seed)


def _places(cells: Tensor, photos: Tensor) -> Tensor:
    """(...) cells -> (..., 2) rows and columns."""
    grid = math.isqrt(photos.shape[1])
    return torch.stack([cells // grid, cells % grid], dim=-1).float()
