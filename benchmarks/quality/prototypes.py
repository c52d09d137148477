"""Figures of a model before any split."""

import random
from collections import Counter
from collections.abc import Iterator
from statistics import fmean

import torch
from torch import Tensor

from benchmarks.baselines import linear_probe
from benchmarks.quality.subject import Subject
from benchmarks.quality.truth import BACKGROUND, Truth
from yoursprotop.concepts.index import Index
from yoursprotop.data.pictures import open_upright
from yoursprotop.experiments.reports import Number
from yoursprotop.experiments.runs import Stage
from yoursprotop.net.backbone import pixels_of
from yoursprotop.net.geometry import PATCH_SIZE, corner
from yoursprotop.training.foreground import find_foreground
from yoursprotop.training.kernels import object_means

Figures = Iterator[tuple[str, Number]]
COVERED_PROTOTYPES = 12  # for each seed
LEAST_SHARE = 0.02  # of the prototypes, for a part to count as covered


def probes(subject: Subject) -> Figures:
    (train, labels), (test, truth) = subject.train, subject.test
    foreground = find_foreground(train[:: len(train) // 128 + 1].float())

    def pooled(features: Tensor, on_object: bool) -> Tensor:
        some = (photos.float() for photos in features.split(16))
        return torch.cat([object_means(p, foreground) if on_object else p.mean(1) for p in some])

    for name, on_object in (("all patches", False), ("the object's patches", True)):
        accuracy = linear_probe(pooled(train, on_object), labels, pooled(test, on_object), truth)
        yield f"Accuracy of a linear probe on the mean of {name}", accuracy


def of_model(stage: Stage, truth: Truth, seed: int) -> Figures:
    head = stage.index.head
    yield "Accuracy", stage.accuracy
    yield "Prototypes per class", int((head.weights > 0).sum()) / head.weights.shape[1]
    yield "Share of near-duplicate prototypes", near_duplicates(stage.index)
    yield from _causes(stage, seed)
    if not truth.known:
        return
    best, commonest = stage.purity(head.voting)
    yield "Purity", best
    yield "Purity of the commonest part", commonest
    yield "Pattern purity", stage.pattern_purity(head.voting)
    regions = [truth.regions(stage.index, one) for one in head.voting]
    yield "Share on the background", fmean(2 * r[BACKGROUND] >= r.total() for r in regions)
    leading = Counter(name for counts in regions for name, _ in counts.most_common(1))
    yield "Share on the commonest region", max(leading.values()) / len(regions)
    parts: Counter[str] = Counter()
    for prototype in head.voting:
        gallery = stage.index.postings[prototype].gallery.patches.tolist()
        hits = Counter(part for patch in gallery for part in sorted(truth.parts(patch)))
        parts.update(part for part, _ in hits.most_common(1))
    yield "Parts covered", sum(count >= LEAST_SHARE * len(regions) for count in parts.values())


def near_duplicates(index: Index) -> float:
    """The share whose gallery has half of its patches on or beside those of one other gallery."""
    grid = round(index.features.shape[1] ** 0.5)
    galleries = {
        one: {
            photo: divmod(cell, grid)
            for photo, cell in (
                divmod(patch, grid**2) for patch in index.postings[one].gallery.patches.tolist()
            )
        }
        for one in index.head.voting
    }

    def repeats(own: dict[int, tuple[int, int]], other: dict[int, tuple[int, int]]) -> bool:
        both = ((own[photo], other[photo]) for photo in own.keys() & other.keys())
        beside = sum(abs(a[0] - b[0]) <= 1 and abs(a[1] - b[1]) <= 1 for a, b in both)
        return beside > 0 and 2 * beside >= len(own)

    return fmean(
        any(repeats(own, other) for other in galleries.values() if other is not own)
        for own in galleries.values()
    )


@torch.inference_mode()
def _causes(stage: Stage, seed: int) -> Figures:
    """Grey out a prototype's strongest patch, or the place of the photo's next prototype."""
    model, index = stage.model, stage.index
    grid, voting = model.backbone.spec.grid, list(index.head.voting)
    shown = [one for one in voting if len(index.postings[one])]
    lost: list[list[float]] = []
    for prototype in random.Random(seed).sample(shown, min(COVERED_PROTOTYPES, len(shown))):
        photo, cell = divmod(int(index.postings[prototype].gallery.patches[0]), grid**2)
        strengths, cells = index.head.activations(index.features[photo])[:, voting].max(dim=0)
        own = corner(cell, grid)
        others = (
            corner(other, grid) for other in cells[strengths.argsort(descending=True)].tolist()
        )
        apart = next(
            at for at in others if max(abs(at[0] - own[0]), abs(at[1] - own[1])) >= PATCH_SIZE
        )
        file = model.folder.photo(model.catalog.photos["train"][photo].digest)
        views = (pixels_of(open_upright(file.read_bytes())) / 255).repeat(3, 1, 1, 1)
        for view, (left, top) in zip(views[1:], (own, apart), strict=True):
            view[:, top : top + PATCH_SIZE, left : left + PATCH_SIZE] = 0.5
        features = model.backbone(views.to(model.backbone.centre.device))
        pooled = index.head.activations(features)[..., prototype].amax(dim=1)
        lost.append((1 - pooled[1:] / pooled[0]).tolist())
    yield "Share of activation lost when its patch is covered", fmean(own for own, _ in lost)
    yield "The same when another prototype's place is covered", fmean(other for _, other in lost)
