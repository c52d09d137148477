"""PIP-Net's three losses, and its pressure towards sparse class weights."""

import torch
from torch import Tensor
from torch.nn import functional

ALIGNMENT_EPSILON = 1e-12
TANH_EPSILON = 1e-8


def alignment_loss(first: Tensor, second: Tensor) -> Tensor:
    """Low where two views' (..., prototypes) softmaxes put each patch on the same prototype."""

    def towards(view: Tensor, target: Tensor) -> Tensor:
        return -torch.log((view * target.detach()).sum(dim=-1) + ALIGNMENT_EPSILON).mean()

    return (towards(first, second) + towards(second, first)) / 2


def tanh_loss(pooled: Tensor) -> Tensor:
    """Low where every prototype shows in each view's batch: (views, photos, prototypes)."""
    return -torch.log(torch.tanh(pooled.sum(dim=-2)) + TANH_EPSILON).mean()


def class_loss(scores: Tensor, labels: Tensor) -> Tensor:
    return functional.cross_entropy(torch.log1p(scores**2), labels)


@torch.no_grad()
def shrink(weights: Tensor, amount: float) -> None:
    weights.sub_(amount).clamp_(min=0)


def strongest_votes(weights: Tensor, per_class: int | Tensor, floor: float) -> Tensor:
    """Marks each class's largest weights, as far as they reach the floor."""
    top = weights.topk(min(int(torch.as_tensor(per_class).max()), len(weights)), dim=0).indices
    allowed = (torch.arange(len(top), device=top.device)[:, None] < per_class).expand_as(top)
    return torch.zeros_like(weights, dtype=torch.bool).scatter_(0, top, allowed) & (
        weights >= floor
    )
