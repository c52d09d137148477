"""The edits besides splitting: removing a confounder and merging duplicates."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch.nn import functional

from yoursprotop.concepts.index import Index
from yoursprotop.concepts.inheritance import branched
from yoursprotop.net.edits import Edit
from yoursprotop.net.head import Merge
from yoursprotop.training.weights import Refit, refit_weights

DUPLICATE_SIMILARITY = 0.8


@dataclass(frozen=True)
class Duplicate:
    prototypes: tuple[int, int]
    similarity: float


def reweigh(index: Index, edit: Edit, voters: Sequence[int], free: list[int]) -> tuple[Edit, Index]:
    """Finish the `edit` that led to `index` by refitting the `free` classes among `voters`."""
    if not voters or not free:
        return edit, index
    weights, rows = index.head.weights.clone(), list(voters)
    weights[rows] = refit_weights(index.presence(rows), index.labels, weights[rows], free, Refit())
    return index.reweighed(edit, weights)


def remove(index: Index, prototype: int) -> tuple[Edit, Index]:
    """Pin a prototype's weights at zero, and let its classes lean on the other listed ones.

    Its kernel stays: without it, what it fired on would pass to its neighbours.
    """
    edit = Edit(removed=frozenset([prototype]))
    without = index.after(edit)
    classes = index.head.weights[prototype].nonzero().flatten().tolist()
    return reweigh(without, edit, without.head.listed, classes)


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
    pairs = (similarities >= DUPLICATE_SIMILARITY).nonzero().tolist()
    found = (Duplicate((shown[i], shown[j]), float(similarities[i, j])) for i, j in pairs)
    return sorted(found, key=lambda pair: -pair.similarity)
