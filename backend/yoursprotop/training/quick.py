"""The quick fit: a PIP-Net head trained on frozen features."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from yoursprotop.net.device import best_device, has_bf16
from yoursprotop.net.head import Head
from yoursprotop.progress import Report, quietly
from yoursprotop.training.losses import class_loss, shrink, strongest_votes
from yoursprotop.training.seeding import class_directions, sample_patches, spherical_kmeans


@dataclass(frozen=True)
class QuickFit:
    kernels_per_class: int = 12
    least_kernels: int = 96
    most_kernels: int = 1920
    sinks: int = 128  # kernels with no class weight, which soak up the background
    telling_share: float = 0.1
    temperature: float = 20.0
    rate: float = 0.05
    kernel_rate: float = 0.005
    epochs: int = 16
    least_steps: int = 200
    batch: int = 64
    shrinkage: float = 0.02
    feature_dropout: float = 0.3
    patch_dropout: float = 0.5
    weight_floor: float = 0.1
    prototypes_per_class: int = 10
    pruning_from: float = 0.6  # of the steps; the rest adapt to the prototypes that are left
    seed: int = 0


def fit_head(
    features: Tensor, labels: Tensor, classes: int, settings: QuickFit, report: Report = quietly
) -> Head:
    """Fit kernels and class weights to (photos, cells, width) training features."""
    device = best_device()
    seed = torch.Generator().manual_seed(settings.seed)
    steps = max(settings.least_steps, settings.epochs * math.ceil(len(features) / settings.batch))
    report("Learning prototypes", 0, steps)

    directions, voters = _first_directions(features, labels, classes, settings, seed, device)
    weights = torch.empty(voters, classes).normal_(1, 0.1, generator=seed).to(device)
    groups: list[dict[str, Any]] = [
        {"params": [weights.requires_grad_()], "lr": settings.rate},
        {"params": [directions.requires_grad_()], "lr": settings.kernel_rate},
    ]
    optimiser = torch.optim.Adam(groups, fused=True)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, steps)
    length = settings.temperature / math.sqrt(features.shape[-1])

    for step, rows in enumerate(islice(batches(len(features), settings.batch, seed), steps)):
        patches = _dropped(features, rows, settings, seed, device)
        kernels = length * functional.normalize(directions, dim=1)
        logits = (patches @ kernels.T.to(patches.dtype)).float()
        pooled = logits.softmax(dim=-1).max(dim=1).values[:, :voters]
        optimiser.zero_grad()
        class_loss(pooled @ weights, labels[rows].to(device)).backward()
        optimiser.step()
        shrink(weights, settings.shrinkage * float(schedule.get_last_lr()[0]) / settings.rate)
        if step >= settings.pruning_from * steps:
            weights.data *= strongest_votes(weights.data, settings.prototypes_per_class, 0)
        schedule.step()
        report("Learning prototypes", step + 1, steps)

    kernels = length * functional.normalize(directions.detach().cpu(), dim=1)
    votes = weights.detach().cpu()
    votes = votes * strongest_votes(votes, settings.prototypes_per_class, settings.weight_floor)
    votes = functional.pad(votes, (0, 0, 0, len(kernels) - voters))
    return Head.flat(kernels, torch.zeros(len(kernels)), votes)


def batches(photos: int, size: int, seed: torch.Generator) -> Iterator[Tensor]:
    """Shuffled rows, epoch after epoch."""
    while True:
        yield from torch.randperm(photos, generator=seed).tensor_split(math.ceil(photos / size))


def _first_directions(
    features: Tensor,
    labels: Tensor,
    classes: int,
    settings: QuickFit,
    seed: torch.Generator,
    device: torch.device,
) -> tuple[Tensor, int]:
    """Unit kernels, of which the first so many may vote and the rest are sinks."""
    directions = class_directions(features, labels, classes, device)
    telling, others = sample_patches(features, labels, directions, settings.telling_share, seed)
    wanted = max(settings.least_kernels, settings.kernels_per_class * classes)
    voters = spherical_kmeans(telling.to(device), min(wanted, settings.most_kernels), seed)
    sinks = spherical_kmeans(others.to(device), settings.sinks, seed)
    return torch.cat([voters, sinks]), len(voters)


def _dropped(
    features: Tensor, rows: Tensor, settings: QuickFit, seed: torch.Generator, device: torch.device
) -> Tensor:
    """A batch with some patches left out, and some dimensions of each photo zeroed."""
    _, cells, width = features.shape
    kept = math.ceil(cells * (1 - settings.patch_dropout))
    chosen = torch.rand(len(rows), cells, generator=seed).argsort(dim=1)[:, :kept]
    patches = features.flatten(0, 1).index_select(0, (rows[:, None] * cells + chosen).flatten())
    keep = 1 - settings.feature_dropout
    mask = (torch.rand(len(rows), 1, width, generator=seed) < keep) / keep
    precision = torch.bfloat16 if has_bf16(device) else torch.float32
    return patches.view(len(rows), kept, width).to(device, precision) * mask.to(device, precision)
