"""The head: a tree of softmaxes over patch features, a max-pool and sparse class weights.

Every kernel that ever existed has an id, which is its row in the class weights. A prototype is
a leaf of the tree. PIP-Net is the tree with no branches.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import torch
from torch import Tensor

PRESENCE_CUTOFF = 0.1


@dataclass(frozen=True, eq=False)
class Softmax:
    """Kernels that compete for each patch."""

    ids: tuple[int, ...]
    kernels: Tensor  # (len(ids), width)
    biases: Tensor  # (len(ids),)

    def logits(self, features: Tensor) -> Tensor:
        here = self.to(features.device)
        return torch.nn.functional.linear(features.float(), here.kernels, here.biases)

    def __call__(self, features: Tensor) -> Tensor:
        return self.logits(features).softmax(dim=-1)

    def to(self, device: torch.device) -> "Softmax":
        return Softmax(self.ids, self.kernels.to(device), self.biases.to(device))

    def without(self, prototype: int) -> "Softmax":
        return self._select([other for other in self.ids if other != prototype])

    def only(self, prototype: int) -> "Softmax":
        return self._select([prototype])

    def joined(self, other: "Softmax") -> "Softmax":
        kernels = torch.cat([self.kernels, other.kernels])
        return Softmax(self.ids + other.ids, kernels, torch.cat([self.biases, other.biases]))

    def _select(self, ids: list[int]) -> "Softmax":
        row_of = {prototype: row for row, prototype in enumerate(self.ids)}
        rows = torch.tensor([row_of[prototype] for prototype in ids], dtype=torch.long)
        return Softmax(tuple(ids), self.kernels[rows], self.biases[rows])


@dataclass(frozen=True, eq=False)
class Gate:
    """Shares out a parent's activation among its children."""

    parent: int
    children: Softmax


@dataclass(frozen=True, eq=False)
class Siblings:
    """Kernels that take a prototype's place in the root softmax."""

    parent: int
    children: Softmax


@dataclass(frozen=True)
class Merge:
    """The strongest of several prototypes, patch by patch."""

    id: int
    members: tuple[int, ...]


Branch = Gate | Merge
Growth = Gate | Siblings | Merge


def made_by(growth: Growth) -> tuple[int, ...]:
    return (growth.id,) if isinstance(growth, Merge) else growth.children.ids


def retired_by(growth: Growth) -> tuple[int, ...]:
    return growth.members if isinstance(growth, Merge) else (growth.parent,)


@dataclass(frozen=True, eq=False)
class Head:
    root: Softmax
    weights: Tensor  # (ids, classes), non-negative, and zero off the leaves
    branches: tuple[Branch, ...] = ()  # parents come before their children
    names: Mapping[int, str] = field(default_factory=dict)
    edited: frozenset[int] = frozenset()  # made by a split or a merge, so always listed
    removed: frozenset[int] = frozenset()  # their class weights stay zero for good
    class_biases: Tensor | None = None  # (classes,); only an imported PIP-Net can have them

    @classmethod
    def flat(
        cls, kernels: Tensor, biases: Tensor, weights: Tensor, class_biases: Tensor | None = None
    ) -> Self:
        root = Softmax(tuple(range(len(kernels))), kernels, biases)
        return cls(root, weights, class_biases=class_biases)

    @property
    def base_scores(self) -> Tensor:
        """Each class's score when no prototype shows."""
        none = self.weights.new_zeros(self.weights.shape[1])
        return none if self.class_biases is None else self.class_biases

    def for_classes(self, columns: Sequence[int | None]) -> Self:
        """With these of its classes, in this order. `None` adds a class that scores nothing."""
        taken = [-1 if column is None else column for column in columns]

        def chosen(by_class: Tensor) -> Tensor:
            return torch.nn.functional.pad(by_class, (0, 1))[..., taken]

        biases = None if self.class_biases is None else chosen(self.class_biases)
        return replace(self, weights=chosen(self.weights), class_biases=biases)

    def widened(self, classes: int) -> Self:
        """With so many classes. Those added score nothing."""
        known = self.weights.shape[1]
        return self.for_classes([*range(known), *[None] * (classes - known)])

    def new_ids(self, count: int) -> tuple[int, ...]:
        return tuple(range(len(self.weights), len(self.weights) + count))

    @cached_property
    def leaves(self) -> frozenset[int]:
        made = {prototype for branch in self.branches for prototype in made_by(branch)}
        retired = {prototype for branch in self.branches for prototype in retired_by(branch)}
        return frozenset((made | set(self.root.ids)) - retired)

    @cached_property
    def voting(self) -> tuple[int, ...]:
        """The prototypes that count for some class."""
        return tuple(self.weights.any(dim=1).nonzero().flatten().tolist())

    @cached_property
    def listed(self) -> tuple[int, ...]:
        """The prototypes that a person sees: those that vote, and those they made or named."""
        touched = self.edited.union(self.names) & self.leaves
        return tuple(sorted(touched.union(self.voting) - self.removed))

    def activations(self, features: Tensor) -> Tensor:
        """The dense forward pass: (..., width) -> (..., ids)."""
        dense = torch.zeros(*features.shape[:-1], len(self.weights), device=features.device)
        dense[..., self.root.ids] = self.root(features)
        for branch in self.branches:
            if isinstance(branch, Gate):
                parent = dense[..., [branch.parent]]
                dense[..., branch.children.ids] = parent * branch.children(features)
            else:
                dense[..., branch.id] = dense[..., branch.members].amax(dim=-1)
        return dense

    def scores(self, features: Tensor) -> Tensor:
        """(photos, patches, width) -> (photos, classes)."""
        evidence = presence(self.activations(features)) @ self.weights.to(features.device)
        return evidence + self.base_scores.to(features.device)


def presence(activations: Tensor) -> Tensor:
    """Max-pool over the patches, with weak activations counted as absent."""
    pooled = activations.amax(dim=-2)
    return pooled * (pooled >= PRESENCE_CUTOFF)


ABSTAIN = -1


def decide(scores: Tensor) -> Tensor:
    """Each photo's class, or `ABSTAIN` where none scores above zero."""
    best, labels = scores.max(dim=-1)
    return labels.masked_fill(best <= 0, ABSTAIN)
