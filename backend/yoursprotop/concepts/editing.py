"""The edits besides splitting: removing a confounder and merging duplicates."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import torch
from torch import Tensor
from torch.nn import functional

from yoursprotop.concepts.index import Index
from yoursprotop.concepts.inheritance import branched
from yoursprotop.net.edits import Edit
from yoursprotop.net.head import Head, Merge
from yoursprotop.training.weights import Refit, refit_weights

DUPLICATE_SIMILARITY = 0.8


@dataclass(frozen=True)
class Duplicate:
    prototypes: tuple[int, int]
    similarity: float


def reweigh(index: Index, edit: Edit, free: Tensor) -> tuple[Edit, Index]:
    """Finish the `edit` that led to `index` by refitting the class weights that `free` marks."""
    if not free.any():
        return edit, index
    weights = index.head.weights.clone()
    rows = (free | (weights > 0)).any(dim=1).nonzero().flatten()
    presence = index.presence(rows.tolist())
    weights[rows] = refit_weights(
        presence, index.labels, weights[rows], index.head.base_scores, free[rows], Refit()
    )
    return index.reweighed(edit, weights)


def with_classes(index: Index, classes: int) -> Index:
    """Refit so many classes. Only one that the head lacks may take up unlisted prototypes."""
    known = index.head.weights.shape[1]
    head = index.head.widened(classes)
    free = _rows(head, head.listed).repeat(1, classes)
    free[:, known:] = _rows(head, head.leaves - head.removed)
    return reweigh(replace(index, head=head), Edit(), free)[1]


def remove(index: Index, prototype: int) -> tuple[Edit, Index]:
    """Pin a prototype's weights at zero, and let its classes lean on the other listed ones.

    Its kernel stays: without it, what it fired on would pass to its neighbours.
    """
    edit = Edit(removed=frozenset([prototype]))
    without = index.after(edit)
    its_classes = index.head.weights[prototype] > 0
    return reweigh(without, edit, _rows(without.head, without.head.listed) & its_classes)


def merge(index: Index, prototypes: Sequence[int]) -> tuple[Edit, Index]:
    (merged,) = index.head.new_ids(1)
    return branched(index, Merge(merged, tuple(prototypes)))


def duplicates(index: Index) -> list[Duplicate]:
    """Pairs of prototypes whose galleries have nearly the same mean feature, likest first."""
    shown = [prototype for prototype in index.head.listed if len(index.postings[prototype])]
    if not shown:
        return []
    means = [index.features_at(index.postings[p].gallery.patches).mean(dim=0) for p in shown]
    units = functional.normalize(torch.stack(means), dim=1)
    similarities = (units @ units.T).triu(diagonal=1)
    places = (similarities >= DUPLICATE_SIMILARITY).nonzero()
    pairs = zip(places.tolist(), similarities[tuple(places.T)].tolist(), strict=True)
    found = (Duplicate((shown[i], shown[j]), similarity) for (i, j), similarity in pairs)
    return sorted(found, key=lambda pair: -pair.similarity)


def _rows(head: Head, prototypes: Iterable[int]) -> Tensor:
    marked = torch.zeros(len(head.weights), 1, dtype=torch.bool)
    marked[list(prototypes)] = True
    return marked
