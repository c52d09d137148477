"""Mixtures whose truth is known: one kernel in the place of two pure prototypes."""

import random
from dataclasses import replace

import torch

from benchmarks.quality.truth import BACKGROUND, Truth
from yoursprotop.concepts.index import Index
from yoursprotop.concepts.postings import GALLERY_SIZE
from yoursprotop.net.head import Softmax

Pair = tuple[int, int]
PLANTED = 10
BALANCING_ROUNDS = 3


def pure_pairs(index: Index, truth: Truth, seed: int) -> list[Pair]:
    """Of one class and of two regions, which is harder to part than two classes are."""
    full = (p for p in index.head.voting if len(index.postings[p].gallery) >= GALLERY_SIZE // 2)
    regions = {
        one: truth.regions(index, one).most_common(1)[0][0]
        for one in full
        if not truth.is_mixed(index, one)
    }
    free = [one for one, region in regions.items() if region != BACKGROUND]
    random.Random(seed).shuffle(free)
    owner = index.head.weights.argmax(dim=1).tolist()
    pairs: list[Pair] = []
    while free and len(pairs) < PLANTED:
        first = free.pop()
        for second in free:
            if owner[first] == owner[second] and regions[first] != regions[second]:
                pairs.append((first, second))
                free.remove(second)
                break
    return pairs


def planted(index: Index, pairs: list[Pair]) -> Index:
    """Each pair's first id becomes the mixture. Both methods can split such a root kernel."""
    root, weights = index.head.root, index.head.weights.clone()
    for first, second in pairs:
        root = root.without(first).without(second).joined(_blend(index, first, second))
        weights[first] += weights[second]
        weights[second] = 0
    head = replace(index.head, root=root, weights=weights)
    return Index.build(head, index.features, index.labels)


def _blend(index: Index, first: int, second: int) -> Softmax:
    """A sum of the two kernels that keeps their logits, tilted until they share the gallery."""
    root = index.head.root
    both, rest = root.only(first).joined(root.only(second)), root.without(first).without(second)
    peaks = [
        index.features_at(index.postings[one].peaks.patches[: 2 * GALLERY_SIZE]) for one in both.ids
    ]
    means, bias = torch.stack([some.mean(dim=0) for some in peaks]), both.biases.mean()
    wanted = both.logits(means).diagonal() - bias
    for _ in range(BALANCING_ROUNDS):
        kernel = torch.linalg.solve(means @ both.kernels.T, wanted) @ both.kernels
        leads = [some @ kernel + bias - rest.logits(some).logsumexp(dim=1) for some in peaks]
        fifths = torch.stack([lead.topk(GALLERY_SIZE // 2).values[-1] for lead in leads])
        wanted -= fifths - fifths.mean()
    return Softmax((first,), kernel[None], bias[None])
