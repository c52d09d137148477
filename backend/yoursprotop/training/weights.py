"""Refit class weights on prototypes that stay as they are."""

from dataclasses import dataclass
from itertools import islice

import torch
from scipy.sparse import csr_array
from torch import Tensor

from yoursprotop.training.batches import batches
from yoursprotop.training.losses import class_loss, shrink, strongest_votes


@dataclass(frozen=True)
class Refit:
    steps: int = 300
    batch: int = 128
    rate: float = 0.05
    shrinkage: float = 0.01
    dropout: float = 0.2
    pruning_from: float = 0.6
    prototypes_per_class: int = 10
    weight_floor: float = 0.1
    seed: int = 0


def refit_weights(
    presence: Tensor, labels: Tensor, weights: Tensor, biases: Tensor, free: Tensor, settings: Refit
) -> Tensor:
    """Tune the weights that `free` marks, from sparse (photos, prototypes) pooled activations."""
    presence = presence.coalesce()
    places = tuple(presence.indices().numpy())
    by_photo = csr_array((presence.values().numpy(), places), shape=presence.shape)
    seed = torch.Generator().manual_seed(settings.seed)
    columns = free.any(dim=0).nonzero().flatten()
    # At a score of zero the class loss has no gradient, so every weight starts a little above.
    own = (weights.clamp(min=settings.weight_floor) * free)[:, columns].requires_grad_()
    optimiser = torch.optim.Adam([own], lr=settings.rate, fused=True)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, settings.steps)
    # A class that splits have given more prototypes than the limit keeps that many.
    limits = (weights[:, columns] > 0).sum(dim=0).clamp(min=settings.prototypes_per_class)

    for step, rows in enumerate(islice(batches(len(labels), settings.batch, seed), settings.steps)):
        shown = torch.from_numpy(by_photo[rows.numpy()].toarray())
        shown *= torch.rand(shown.shape, generator=seed) >= settings.dropout
        optimiser.zero_grad()
        scores = (shown @ weights).index_copy(1, columns, shown @ own) + biases
        class_loss(scores, labels[rows]).backward()
        optimiser.step()
        shrink(own, settings.shrinkage * float(schedule.get_last_lr()[0]) / settings.rate)
        own.data *= free[:, columns]
        if step >= settings.pruning_from * settings.steps:
            own.data *= strongest_votes(own.data, limits, 0)
        schedule.step()
    tuned = own.detach()
    return weights.index_copy(
        1, columns, tuned * strongest_votes(tuned, limits, settings.weight_floor)
    )
