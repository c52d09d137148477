"""The default detector: galleries whose patches do not find each other, and that a split helps."""

import threading
from collections.abc import Container, Hashable
from dataclasses import dataclass

import numpy as np
import torch
from cachetools import LRUCache, cached
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional
from torch.utils.weak import WeakIdRef

from yoursprotop.concepts.detection import Finding, ranked
from yoursprotop.concepts.index import Index
from yoursprotop.concepts.postings import GALLERY_SIZE
from yoursprotop.labels import LEAST_PATCHES

Similarities = NDArray[np.float32]  # cosine, (patches, patches)
Sides = NDArray[np.bool_]
ROUNDS = 5


@dataclass(frozen=True)
class Mismatch:
    clustered: int = 20  # of a prototype's strongest photos
    tried: int = 40  # those from which the trial split fills its two galleries
    mismatch_weight: float = 0.1
    least_inconsistency: float = 0.04


def detect(index: Index, settings: Mismatch, skipped: Container[int] = ()) -> list[Finding]:
    """Most inconsistent first."""
    findings = []
    for prototype in (one for one in index.head.listed if one not in skipped):
        peaks = index.postings[prototype].peaks.patches[: settings.tried]
        if len(peaks) >= 2 * LEAST_PATCHES:
            score, labels = _judged(index.features, peaks, settings)
            if labels and score > settings.least_inconsistency:
                findings.append(Finding(prototype, min(score, 1), labels))
    return ranked(findings)


def judged_alike(one: Index, other: Index, settings: Mismatch) -> set[int]:
    """The prototypes that two versions both list, with the same strongest patches."""

    def alike(prototype: int) -> bool:
        ours, theirs = one.postings[prototype], other.postings[prototype]
        return ours is theirs or torch.equal(
            ours.peaks.patches[: settings.tried], theirs.peaks.patches[: settings.tried]
        )

    return set(filter(alike, set(one.head.listed) & set(other.head.listed)))


def _same_patches(features: Tensor, peaks: Tensor, settings: Mismatch) -> Hashable:
    # Versions share one tensor, and a dead reference equals no other.
    return WeakIdRef(features), peaks.numpy().tobytes(), settings


# An edit leaves most prototypes' strongest patches as they were.
@cached(LRUCache(2**14), key=_same_patches, lock=threading.Lock())
def _judged(features: Tensor, peaks: Tensor, settings: Mismatch) -> tuple[float, dict[int, str]]:
    units = functional.normalize(features.flatten(0, 1).index_select(0, peaks).float(), dim=1)
    similarities = (units @ units.T).numpy()
    # Among many photos the main divide may lie outside the gallery, which has one of its own.
    tries = (two_means(similarities, some) for some in (settings.clustered, GALLERY_SIZE))
    sides = next(filter(parts_gallery, tries), None)
    if sides is None:
        return 0, {}
    gallery, shown = peaks[:GALLERY_SIZE], sides[:GALLERY_SIZE]
    photos = torch.empty(len(gallery), *features.shape[1:])
    for place, photo in enumerate((gallery // features.shape[1]).tolist()):
        photos[place] = features[photo]
    score = gain(similarities, sides) + settings.mismatch_weight * mismatch(
        photos, gallery % features.shape[1]
    )
    labels = zip(gallery.tolist(), shown == shown[0], strict=True)
    return score, {patch: "A" if first else "B" for patch, first in labels}


def mismatch(photos: Tensor, cells: Tensor) -> float:
    """Seek each photo's patch in the others: the mean log rank of the patch that should match.

    It is 0 where all show one place on the object, whatever their colour, pose or class.
    """
    own, lengths = torch.arange(len(cells)), photos.norm(dim=2).clamp(min=1e-12)
    products = photos[own, cells] @ photos.flatten(0, 1).T
    likeness = products.unflatten(1, lengths.shape) / lengths  # (sought, photos, cells)
    better = (likeness > likeness[:, own, cells][..., None]).sum(dim=2)
    return float(better.log1p().mean())


def two_means(similarities: Similarities, clustered: int) -> Sides:
    """Each patch's side, by 2-means on the first so many, started from their main axis."""
    among = similarities[:clustered, :clustered]
    centred = among - among.mean(axis=0) - among.mean(axis=1, keepdims=True) + among.mean()
    sides = np.zeros(len(similarities), dtype=bool)
    sides[: len(among)] = np.linalg.eigh(centred)[1][:, -1] > 0
    for _ in range(ROUNDS):
        first, second = np.flatnonzero(sides[:clustered]), np.flatnonzero(~sides[:clustered])
        if not len(first) or not len(second):
            break
        nearness = [
            similarities[group].mean(axis=0) - similarities[group][:, group].mean() / 2
            for group in (first, second)
        ]
        sides = nearness[0] > nearness[1]
    return sides


def parts_gallery(sides: Sides) -> bool:
    shown = sides[:GALLERY_SIZE]
    return bool(min(shown.sum(), (~shown).sum()) >= LEAST_PATCHES)


def gain(similarities: Similarities, sides: Sides) -> float:
    """By how much the two sides' galleries are more alike within than the whole's is."""

    def likeness(members: Sides) -> float:
        gallery = np.flatnonzero(members)[:GALLERY_SIZE]
        among = similarities[gallery][:, gallery]
        return float((among.sum() - among.trace()) / (among.size - len(among)))

    return (likeness(sides) + likeness(~sides)) / 2 - likeness(np.ones_like(sides))
