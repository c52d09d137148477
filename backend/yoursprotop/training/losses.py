"""PIP-Net's class loss, and its pressure towards sparse class weights."""

import torch
from torch import Tensor
from torch.nn import functional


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
