"""Algorithm 1 of arXiv 2506.05533: find prototypes whose gallery holds two separate cliques."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations

import networkx as nx
import numpy as np
from numpy.typing import NDArray
from torch.nn import functional

from yoursprotop.concepts.detection import Finding, ranked
from yoursprotop.concepts.index import Index
from yoursprotop.labels import LEAST_PATCHES

Similarities = NDArray[np.float32]  # cosine, (patches, patches)
Clique = tuple[int, ...]


@dataclass(frozen=True)
class Detector:
    lowest_threshold: float = 0.1
    highest_threshold: float = 0.95
    threshold_step: float = 0.05
    least_clique: int = LEAST_PATCHES

    @property
    def thresholds(self) -> list[float]:
        steps = round((self.highest_threshold - self.lowest_threshold) / self.threshold_step)
        return [round(self.lowest_threshold + n * self.threshold_step, 6) for n in range(steps + 1)]


@dataclass(frozen=True)
class Mixture:
    dissimilarity: float
    first: Clique
    second: Clique


@dataclass(frozen=True)
class Detection:
    threshold: float
    findings: list[Finding]  # most inconsistent first


def detect(index: Index, settings: Detector) -> Detection:
    galleries = {p: index.postings[p].gallery.patches for p in index.head.listed}
    units = {p: functional.normalize(index.features_at(at), dim=1) for p, at in galleries.items()}
    threshold, mixtures = search(
        {p: (unit @ unit.T).numpy() for p, unit in units.items()}, settings
    )
    findings = []
    for prototype, mixed in mixtures.items():
        patches = galleries[prototype].tolist()
        labels = {patches[n]: "A" for n in mixed.first} | {patches[n]: "B" for n in mixed.second}
        findings.append(Finding(prototype, mixed.dissimilarity, labels))
    return Detection(threshold, ranked(findings))


def search(
    galleries: Mapping[int, Similarities], settings: Detector
) -> tuple[float, dict[int, Mixture]]:
    """The lowest threshold with the greatest total dissimilarity, and what it flags."""

    def flagged(threshold: float) -> tuple[float, dict[int, Mixture]]:
        found = (
            (p, mixture(some, threshold, settings.least_clique)) for p, some in galleries.items()
        )
        return threshold, {prototype: mixed for prototype, mixed in found if mixed}

    return max(map(flagged, settings.thresholds), key=lambda tried: _total(tried[1].values()))


def mixture(similarities: Similarities, threshold: float, least: int) -> Mixture | None:
    """The two largest maximal cliques, if both are large enough and they share no patch."""
    cliques = _largest_cliques(len(similarities), (similarities > threshold).tobytes())
    if len(cliques) < 2:
        return None
    first, second = cliques
    if len(second) < least or set(first) & set(second):
        return None
    return Mixture(1 - float(similarities[np.ix_(first, second)].max()), first, second)


# Most thresholds give a graph already seen, and an edit leaves most galleries as they were.
@lru_cache(maxsize=2**16)
def _largest_cliques(size: int, adjacency: bytes) -> tuple[Clique, ...]:
    """Among cliques of one size, those with the stronger patches come first."""
    graph: nx.Graph[int] = nx.empty_graph(size)
    graph.add_edges_from((i, j) for i, j in combinations(range(size), 2) if adjacency[i * size + j])
    cliques = (tuple(sorted(clique)) for clique in nx.find_cliques(graph))
    return tuple(sorted(cliques, key=lambda clique: (-len(clique), clique))[:2])


def _total(mixtures: Iterable[Mixture]) -> float:
    return sum(mixed.dissimilarity for mixed in mixtures)
