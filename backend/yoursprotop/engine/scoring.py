"""Accuracy, purity and confusions."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean

from yoursprotop.concepts.index import Index
from yoursprotop.concepts.purity import Purity, pattern, pattern_purity, point_purity
from yoursprotop.data.catalog import Entry
from yoursprotop.data.collection import Box
from yoursprotop.engine.snapshot import Snapshot
from yoursprotop.engine.stored import StoredModel, View
from yoursprotop.net.geometry import patch_box
from yoursprotop.net.head import ABSTAIN, decide
from yoursprotop.schemas.base import Page, Window
from yoursprotop.schemas.scores import ClassSummary, Confusion, Metrics


@dataclass(frozen=True)
class Indexed:
    """Any head's index of a model's training photos, whether or not it is saved as a version."""

    model: StoredModel
    index: Index


def accuracy(index: Index) -> float:
    return int((decide(index.scores) == index.labels).sum()) / len(index.labels)


def metrics(at: Snapshot) -> Metrics:
    scored = at.held_out(View("test", at.model.catalog.scored_on_crops))
    whole = at.held_out(View("test"))
    purities = point_purities(at, at.head.voting)
    return Metrics(
        accuracy=accuracy(scored) if scored else None,
        accuracy_on_whole_photos=accuracy(whole) if whole else None,
        abstained=int((decide(scored.scores) == ABSTAIN).sum()) if scored else 0,
        test_photos=len(at.model.catalog.photos["test"]),
        purity=_mean([purity.best_part for purity in purities]),
        purity_of_commonest_part=_mean([purity.commonest_part for purity in purities]),
        pattern_purity=_mean(pattern_purities(at, at.head.voting)),
        prototypes=len(at.head.voting),
        prototypes_per_class=int((at.head.weights > 0).sum()) / len(at.classes),
    )


def point_purities(at: Indexed | Snapshot, prototypes: Iterable[int]) -> list[Purity]:
    """Of the prototypes whose gallery has photos with part points."""
    galleries = (places(at, one).values() for one in prototypes)
    annotated = ([(e.points, box) for e, box in gallery if e.points] for gallery in galleries)
    return [point_purity(gallery) for gallery in annotated if gallery]


def pattern_purities(at: Indexed | Snapshot, prototypes: Iterable[int]) -> list[float]:
    """Of the prototypes whose gallery has photos with part maps."""
    galleries = (list(patterns(at, one).values()) for one in prototypes)
    return [pattern_purity(gallery) for gallery in galleries if gallery]


def patterns(at: Indexed | Snapshot, prototype: int) -> dict[int, frozenset[int]]:
    """The parts that show in each gallery patch whose photo has a part map."""
    return {
        patch: pattern(at.model.part_map(entry.digest), box)
        for patch, (entry, box) in places(at, prototype).items()
        if entry.has_part_map
    }


def places(at: Indexed | Snapshot, prototype: int) -> dict[int, tuple[Entry, Box]]:
    """Each gallery patch's photo and box, strongest first."""
    gallery, photos = at.index.postings[prototype].gallery, at.model.catalog.photos["train"]
    cells, grid = gallery.cells, math.isqrt(gallery.cells)
    return {
        patch: (photos[patch // cells], patch_box(patch % cells, grid))
        for patch in gallery.patches.tolist()
    }


def classes(at: Snapshot, window: Window) -> Page[ClassSummary]:
    test = at.held_out(View("test"))
    answers: list[Counter[int]] = [Counter() for _ in at.classes]
    if test:
        for truth, answer in zip(test.labels.tolist(), decide(test.scores).tolist(), strict=True):
            answers[truth][answer] += 1
    training = at.model.catalog.photos["train"]
    counts = Counter(entry.label for entry in training)
    covers = {entry.label: entry.digest for entry in reversed(training)}

    def summary(label: int) -> ClassSummary:
        tested = answers[label].total()
        return ClassSummary(
            name=at.classes[label],
            prototypes=int((at.head.weights[:, label] > 0).sum()),
            training_photos=counts[label],
            test_photos=tested,
            accuracy=answers[label][label] / tested if tested else None,
            confusions=[
                Confusion(label=None if other == ABSTAIN else at.classes[other], photos=photos)
                for other, photos in answers[label].most_common()
                if other != label
            ],
            url=at.links.photo(at.model.id, covers[label]),
        )

    return window.page(range(len(at.classes)), summary)


def _mean(values: Sequence[float]) -> float | None:
    return fmean(values) if values else None
