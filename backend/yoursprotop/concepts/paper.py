"""The split of arXiv 2506.05533, sections 3.2 and 4: siblings in the prototype's own softmax."""

import math
from dataclasses import dataclass
from itertools import islice

import torch
from torch import Tensor
from torch.nn import functional

from yoursprotop.concepts.index import Index
from yoursprotop.net.head import Softmax
from yoursprotop.training.batches import batches
from yoursprotop.training.losses import class_loss, shrink

REFERENCE = -1  # the target of a patch in the reference set


@dataclass(frozen=True)
class PaperSplit:
    rate: float = 1e-4
    weight_decay: float = 1e-4
    batch: int = 10
    noise: float = 0.05
    epsilon: float = 1e-8
    alpha: float = 2.0
    kappa: float = 0.1
    accuracy_goal: float = 0.999
    loss_goal: float = 0.02
    # The paper leaves the rest open; docs/method.md gives our readings.
    reference_patches: int = 20
    patience: int = 5  # epochs
    most_steps: int = 2000
    winning_activation: float = 0.5
    zeros_in_weight_statistics: bool = True
    weight_rate: float = 0.05
    weight_batch: int = 64
    weight_shrinkage: float = 1e-3


def split_loss(activations: Tensor, targets: Tensor, settings: PaperSplit) -> Tensor:
    """Equations 3 and 4, averaged. `activations` is (patches, new prototypes)."""
    own = activations.gather(1, targets.clamp(min=0)[:, None])[:, 0]
    activation = -torch.log(own + settings.epsilon)
    deactivation = _deactivation(activations, settings).sum(dim=1)
    return torch.where(targets == REFERENCE, settings.alpha * deactivation, activation).mean()


def _deactivation(activations: Tensor, settings: PaperSplit) -> Tensor:
    return (-torch.log(1 - activations + settings.epsilon) - settings.kappa).clamp(min=0)


def reference_set(
    index: Index, prototype: int, labelled: Tensor, settings: PaperSplit, seed: torch.Generator
) -> Tensor:
    """Patches drawn from the other prototypes' galleries, one from each prototype drawn."""
    others = sorted(index.head.leaves - {prototype})
    taken: list[int] = []
    excluded = set(labelled.tolist())
    for place in torch.randperm(len(others), generator=seed).tolist():
        gallery = index.postings[others[place]].gallery.patches.tolist()
        if free := [patch for patch in gallery if patch not in excluded]:
            taken.append(free[int(torch.randint(len(free), (), generator=seed))])
            excluded.add(taken[-1])
        if len(taken) == settings.reference_patches:
            break
    return torch.tensor(taken, dtype=torch.long)


def fit_siblings(
    root: Softmax,
    prototype: int,
    ids: tuple[int, ...],
    concepts: list[Tensor],
    reference: Tensor,
    settings: PaperSplit,
    seed: torch.Generator,
) -> tuple[Softmax, bool]:
    """Duplicate the kernel and train each copy on its concept. Also says if that converged."""
    device = concepts[0].device
    features = torch.cat([*concepts, reference.to(device)])
    sizes = torch.tensor([len(concept) for concept in concepts])
    targets = functional.pad(torch.repeat_interleave(sizes), (0, len(reference)), value=REFERENCE)
    targets = targets.to(device)
    frozen, original = root.without(prototype).to(device), root.only(prototype).to(device)
    kernels = original.kernels.repeat(len(ids), 1).requires_grad_()
    siblings = Softmax(ids, kernels, original.biases.repeat(len(ids)))
    optimiser = torch.optim.Adam(
        [kernels], lr=settings.rate, weight_decay=settings.weight_decay, fused=True
    )

    def activations(patches: Tensor, rest: Tensor) -> Tensor:
        """The siblings' share of the softmax, given the frozen kernels' log-sum-exp."""
        return torch.cat([siblings.logits(patches), rest], dim=1).softmax(dim=1)[:, :-1]

    clean_rest = frozen.logits(features).logsumexp(dim=1, keepdim=True)
    settled = 0
    for _ in range(math.ceil(settings.most_steps / math.ceil(len(features) / settings.batch))):
        # Drawn on the CPU, so that a seed means the same on every device.
        order = torch.randperm(len(features), generator=seed).to(device)
        noise = torch.randn(features.shape, generator=seed).to(device)
        noisy = features[order] + settings.noise * noise
        rest = frozen.logits(noisy).logsumexp(dim=1, keepdim=True)
        epoch = (column.split(settings.batch) for column in (noisy, rest, targets[order]))
        for patches, their_rest, their_targets in zip(*epoch, strict=True):
            optimiser.zero_grad()
            split_loss(activations(patches, their_rest), their_targets, settings).backward()
            optimiser.step()
        with torch.no_grad():
            met = _goal_met(activations(features, clean_rest), targets, settings)
        settled = settled + 1 if met else 0
        if settled == settings.patience:
            break
    return Softmax(ids, kernels.detach().cpu(), siblings.biases.cpu()), settled == settings.patience


def _goal_met(activations: Tensor, targets: Tensor, settings: PaperSplit) -> bool:
    if split_loss(activations, targets, settings) < settings.loss_goal:
        return True
    strongest, winners = activations.max(dim=1)
    right = torch.where(
        targets == REFERENCE,
        _deactivation(strongest, settings) == 0,
        (winners == targets) & (strongest > settings.winning_activation),
    )
    accuracies = (right[targets == target].float().mean() for target in targets.unique())
    return all(accuracy >= settings.accuracy_goal for accuracy in accuracies)


def retuned_weights(
    index: Index, ids: tuple[int, ...], settings: PaperSplit, seed: torch.Generator
) -> Tensor:
    """Redraw the new prototypes' class weights like the others', and tune them for one epoch."""
    others = index.head.weights[sorted(index.head.leaves - set(ids))].flatten()
    if not settings.zeros_in_weight_statistics:
        others = others[others > 0]
    shape = (len(ids), index.head.weights.shape[1])
    drawn = others.mean() + others.std() * torch.randn(shape, generator=seed)
    own = drawn.clamp(min=0).requires_grad_()

    photos = len(index.features)
    shown = index.presence(ids).to_dense()
    optimiser = torch.optim.Adam([own], lr=settings.weight_rate, fused=True)
    epoch = math.ceil(photos / settings.weight_batch)
    for rows in islice(batches(photos, settings.weight_batch, seed), epoch):
        optimiser.zero_grad()
        class_loss(index.scores[rows] + shown[rows] @ own, index.labels[rows]).backward()
        optimiser.step()
        shrink(own, settings.weight_shrinkage)
    return index.head.weights.index_put((torch.tensor(ids),), own.detach())
