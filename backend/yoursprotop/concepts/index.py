"""A head together with where each of its prototypes fires on a set of photos."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import torch
from torch import Tensor

from yoursprotop.concepts.postings import Postings, strongest
from yoursprotop.concepts.root_index import RootIndex, index_root, with_siblings
from yoursprotop.errors import NotFound
from yoursprotop.net.device import best_device
from yoursprotop.net.edits import Edit, edited
from yoursprotop.net.features import CHUNK_PATCHES
from yoursprotop.net.head import Branch, Head, Merge, Siblings


@dataclass(frozen=True, eq=False)
class Index:
    head: Head
    features: Tensor  # (photos, cells, width)
    labels: Tensor  # each photo's class
    root: RootIndex
    postings: Mapping[int, Postings]  # of every node, leaf or not

    @classmethod
    def build(
        cls, head: Head, features: Tensor, labels: Tensor, root: RootIndex | None = None
    ) -> Self:
        """`root` spares the dense pass, where the root softmax's index is already known."""
        root = (root or index_root(head.root, features)).by_kernel()
        postings = root.postings(head.root.ids, cells=features.shape[1])
        for branch in head.branches:
            postings |= _branch_postings(branch, postings, features)
        return cls(head, features, labels, root, postings)

    def after(self, edit: Edit) -> "Index":
        """Equal to building the edited head's index anew, at a fraction of the cost."""
        head = edited(self.head, edit)
        if edit.growth is None:
            return replace(self, head=head)
        if isinstance(edit.growth, Siblings):
            root = with_siblings(self.root, self.head.root, edit.growth, self.features)
            return Index.build(head, self.features, self.labels, root)
        made = _branch_postings(edit.growth, self.postings, self.features)
        return replace(self, head=head, postings={**self.postings, **made})

    def reweighed(self, edit: Edit, weights: Tensor) -> tuple[Edit, "Index"]:
        """Finish the `edit` that led here by giving it its class weights."""
        change = edit.reweighing(self.head.weights, weights)
        return change, replace(self, head=replace(self.head, weights=weights))

    def of(self, prototype: int) -> Postings:
        """The postings of a prototype that a person can see and edit."""
        if prototype in self.head.removed:
            raise NotFound(f"Prototype {prototype} has been removed from this version.")
        if prototype not in self.head.leaves:
            raise NotFound(f"This version has no prototype {prototype}.")
        return self.postings[prototype]

    def features_at(self, patches: Tensor) -> Tensor:
        return self.features.flatten(0, 1)[patches].float()

    def presence(self, prototypes: Sequence[int]) -> Tensor:
        """Sparse (photos, prototypes) pooled activations."""
        peaks = [self.postings[prototype].peaks for prototype in prototypes]
        sizes = torch.tensor([len(some) for some in peaks], dtype=torch.long)
        photos = torch.cat([sizes[:0], *(some.photos for some in peaks)])
        values = torch.cat([torch.zeros(0), *(some.activations for some in peaks)])
        places = torch.stack([photos, torch.repeat_interleave(sizes)])
        shape = (len(self.features), len(peaks))
        return torch.sparse_coo_tensor(places, values, shape, check_invariants=False)

    @cached_property
    def scores(self) -> Tensor:
        """(photos, classes)."""
        voting = list(self.head.voting)
        return self.presence(voting) @ self.head.weights[voting] + self.head.base_scores


def _branch_postings(
    branch: Branch, postings: Mapping[int, Postings], features: Tensor
) -> dict[int, Postings]:
    # Children never exceed their parent, so patches below the cut-off cannot matter.
    if isinstance(branch, Merge):
        return {branch.id: strongest([postings[member] for member in branch.members])}
    parent, flat = postings[branch.parent], features.flatten(0, 1)
    batches = parent.patches.split(CHUNK_PATCHES)
    features_of = (flat.index_select(0, some).to(best_device()) for some in batches)
    shares = torch.cat([branch.children(some).cpu() for some in features_of])
    return dict(zip(branch.children.ids, map(parent.scaled, shares.T), strict=True))
