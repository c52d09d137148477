"""How far two labellings of one gallery agree, when the names A and B are arbitrary."""

from collections import Counter
from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from yoursprotop.labels import OTHER, Labels

Codes = NDArray[np.int8]  # (labellings, patches)
Floats = NDArray[np.float64]
Counts = tuple[int, ...]  # how many patches have each label

NAMES = ("A", "B", OTHER)
UNLABELLED = len(NAMES)
SWAPPED = np.array([1, 0, 2, UNLABELLED], dtype=np.int8)


def coded(labellings: Sequence[Labels], gallery: Sequence[int]) -> Codes:
    rows = [
        [NAMES.index(labels[patch]) if patch in labels else UNLABELLED for patch in gallery]
        for labels in labellings
    ]
    return np.array(rows, dtype=np.int8).reshape(len(labellings), len(gallery))


def agreement(first: Codes, second: Codes) -> Floats:
    """(first, second): the share of the patches that `second` labels on which the two match."""
    labelled = (second != UNLABELLED).sum(axis=1)
    matches = np.maximum(_matches(first, second), _matches(SWAPPED[first], second))
    shares: Floats = matches / labelled
    return shares


def chance(first: Codes, second: Codes) -> Floats:
    """(first, second): the mean agreement over every way to deal the first's labels."""
    rows, row_of = np.unique(np.sort(first), axis=0, return_inverse=True)
    columns, column_of = np.unique(np.sort(second), axis=0, return_inverse=True)
    table = np.array([[_chance(_counts(a), _counts(b)) for b in columns] for a in rows])
    return table.reshape(len(rows), len(columns))[np.ix_(row_of, column_of)]


def majority(labellings: Sequence[Labels], gallery: Sequence[int]) -> dict[int, str]:
    """Each patch's commonest label, with A and B as the most typical labelling has them.

    A patch whose vote is tied stays unlabelled.
    """
    codes = coded(labellings, gallery)
    typical = codes[[agreement(codes, codes).sum(axis=1).argmax()]]
    swap = _matches(SWAPPED[codes], typical) > _matches(codes, typical)
    labels = {}
    for patch, votes in zip(gallery, np.where(swap, SWAPPED[codes], codes).T, strict=True):
        (winner, most), *rest = Counter(votes.tolist()).most_common()
        if not rest or rest[0][1] < most:
            labels[patch] = NAMES[winner]
    return labels


def _matches(first: Codes, second: Codes) -> Floats:
    matches = np.zeros((len(first), len(second)))
    for code in range(len(NAMES)):
        matches += (first == code).astype(float) @ (second == code).T
    return matches


def _counts(codes: Codes) -> Counts:
    return tuple(np.bincount(codes, minlength=UNLABELLED + 1).tolist())


@cache
def _chance(dealt: Counts, fixed: Counts) -> float:
    other = np.repeat(np.arange(len(fixed), dtype=np.int8), fixed)
    return float(agreement(_deals(dealt), other[None]).mean())


@cache
def _deals(counts: Counts) -> Codes:
    """Every distinct order of these labels. Ten patches have at most 4,200, so none is sampled."""
    if not any(counts):
        return np.zeros((1, 0), dtype=np.int8)
    rests = (
        (code, _deals((*counts[:code], left - 1, *counts[code + 1 :])))
        for code, left in enumerate(counts)
        if left
    )
    return np.concatenate([np.insert(rest, 0, code, axis=1) for code, rest in rests])
