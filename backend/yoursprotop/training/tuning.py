"""The quick fit's last stage: learn the class weights, and sharpen each prototype on its part."""

import math
from dataclasses import dataclass
from itertools import islice
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from yoursprotop.net.device import has_bf16
from yoursprotop.net.head import Softmax
from yoursprotop.progress import Report
from yoursprotop.training.batches import batches
from yoursprotop.training.linear import whitener
from yoursprotop.training.losses import class_loss, shrink, strongest_votes
from yoursprotop.training.parts import Parts

NO_PART = -1


@dataclass(frozen=True)
class Tuning:
    epochs: int = 2
    least_steps: int = 120
    batch: int = 32
    kernel_rate: float = 0.007
    weight_rate: float = 0.02
    ridge: float = 2.0
    shrinkage: float = 0.01
    anchoring: float = 1.0  # the weight of `anchor_loss`
    sharpness: float = 2.0
    weight_floor: float = 0.1
    prototypes_per_class: int = 10


def tune(
    root: Softmax,
    votes: Tensor,
    parts: Parts,
    examples: tuple[Tensor, Tensor],
    settings: Tuning,
    seed: torch.Generator,
    report: Report,
) -> tuple[Softmax, Tensor]:
    """The first kernels of `root` are the parts'. Only they move; the first `len(votes)` vote."""
    (features, labels), device, count = examples, parts.means.device, len(parts.means)
    metric = whitener(parts.scatter, settings.ridge)
    detectors = parts.means @ metric
    # Steps are taken in the whitened space, where they are slow along pose and light.
    basis = torch.linalg.cholesky(metric / metric.diagonal().mean() / features.shape[-1]).T
    first, own = root.to(device), _parts_by_class(parts.owners, votes.shape[1]).to(device)
    moves = torch.zeros_like(parts.means, requires_grad=True)
    lifts = torch.zeros(count, device=device, requires_grad=True)
    weights = votes.to(device, copy=True).requires_grad_()

    def current() -> Softmax:
        fixed = len(root.ids) - count
        kernels = first.kernels + functional.pad(moves @ basis, (0, 0, 0, fixed))
        return Softmax(root.ids, kernels, first.biases + functional.pad(lifts, (0, fixed)))

    groups: list[dict[str, Any]] = [
        {"params": [weights], "lr": settings.weight_rate},
        {"params": [moves, lifts], "lr": settings.kernel_rate},
    ]
    optimiser = torch.optim.Adam(groups, fused=True)
    steps = max(settings.least_steps, settings.epochs * math.ceil(len(features) / settings.batch))
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, steps)
    precision = torch.bfloat16 if has_bf16(device) else torch.float32

    for step, rows in enumerate(islice(batches(len(features), settings.batch, seed), steps)):
        report("Learning prototypes", step, steps)
        photos, truth = features.index_select(0, rows).to(device).float(), labels[rows].to(device)
        softmax, mine = current(), own[truth]
        logits = (photos.to(precision) @ softmax.kernels.T.to(precision)).float() + softmax.biases
        log_activations = logits.log_softmax(dim=-1)
        pooled = log_activations.max(dim=1).values[:, : len(weights)].exp()
        peaks = (photos @ detectors[mine].mT).argmax(dim=1).masked_fill(mine == NO_PART, NO_PART)
        maps = log_activations.take_along_dim(mine.clamp(min=0)[:, None], dim=2)
        anchoring = anchor_loss(settings.sharpness * maps, peaks)
        optimiser.zero_grad()
        (class_loss(pooled @ weights, truth) + settings.anchoring * anchoring).backward()
        optimiser.step()
        shrink(
            weights, settings.shrinkage * float(schedule.get_last_lr()[0]) / settings.weight_rate
        )
        schedule.step()

    with torch.no_grad():
        kept = strongest_votes(weights, settings.prototypes_per_class, settings.weight_floor)
        return current().to(torch.device("cpu")), (weights * kept).cpu()


def anchor_loss(log_activations: Tensor, peaks: Tensor) -> Tensor:
    """Low where each (photos, cells, parts) map is highest at its part's (photos, parts) cell.

    The class loss alone would move a prototype to whichever patch gives the class away.
    """
    total = functional.cross_entropy(log_activations, peaks, ignore_index=NO_PART, reduction="sum")
    return total / (peaks != NO_PART).sum().clamp(min=1)


def _parts_by_class(owners: Tensor, classes: int) -> Tensor:
    """(classes, most parts), filled up with `NO_PART`."""
    rows = [(owners == label).nonzero().flatten() for label in range(classes)]
    return torch.nn.utils.rnn.pad_sequence(rows, batch_first=True, padding_value=NO_PART)
