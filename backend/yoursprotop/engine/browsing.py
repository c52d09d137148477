"""Prototypes and patches as people see them."""

from collections.abc import Callable
from typing import get_args

import torch

from yoursprotop.concepts import editing
from yoursprotop.concepts.index import Index
from yoursprotop.concepts.postings import GALLERY_SIZE, Postings
from yoursprotop.concepts.splitting import can_split
from yoursprotop.engine.memo import once_per_index
from yoursprotop.engine.snapshot import Snapshot
from yoursprotop.errors import NotFound
from yoursprotop.labels import DEFAULT_DETECTOR, DetectorName, Method
from yoursprotop.net.geometry import corner, patch_box
from yoursprotop.net.head import Head
from yoursprotop.schemas.base import Page, Window
from yoursprotop.schemas.prototypes import (
    Duplicates,
    Patch,
    PatchInPhoto,
    Prototype,
    Selection,
    Suggestion,
    Suggestions,
    Vote,
)

_duplicates = once_per_index(editing.duplicates)


def prototypes(at: Snapshot, selection: Selection, window: Window) -> Page[Prototype]:
    ids = list(at.head.listed)
    if selection.label is not None:
        weights = at.head.weights[:, at.label_of(selection.label)].tolist()
        ids = [prototype for prototype in ids if weights[prototype] > 0]
    if words := selection.search.casefold().split():
        ids = [prototype for prototype in ids if _matches(at, prototype, words)]
    ids.sort(key=_rank(at, selection))
    return window.page(ids, lambda one: prototype(at, one, selection.patches))


def prototype(at: Snapshot, id: int, patches: int = GALLERY_SIZE) -> Prototype:
    peaks = at.index.of(id).peaks
    return Prototype(
        id=id,
        name=at.head.names.get(id),
        inconsistency=at.findings[id].inconsistency if id in at.findings else 0,
        importance=_importance(at.index).get(id, 0),
        classes=votes(at.head, at.classes, id),
        photos=len(peaks),
        methods=[method for method in get_args(Method) if can_split(at.index, id, method)],
        patches=described(at, peaks.at(slice(patches))) if patches else [],
    )


def gallery(at: Snapshot, prototype: int, window: Window) -> Page[Patch]:
    peaks = at.index.of(prototype).peaks
    places = window.of(range(len(peaks)))
    shown = peaks.at(torch.tensor(places.items, dtype=torch.long))
    return Page(items=described(at, shown), next=places.next)


def patch_in_photo(at: Snapshot, prototype: int, patch: int) -> PatchInPhoto:
    postings = at.index.of(prototype)
    found = described(at, postings.at(postings.patches == patch))
    if not found:
        raise NotFound(f"Patch {patch} is not a patch of prototype {prototype} in this version.")
    activations = at.head.activations(at.index.features[patch // postings.cells])[:, prototype]
    return PatchInPhoto(**dict(found[0]), activations=activations.view(at.grid, -1).tolist())


def duplicates(at: Snapshot, window: Window) -> Page[Duplicates]:
    def pair(found: editing.Duplicate) -> Duplicates:
        first, second = (prototype(at, one) for one in found.prototypes)
        return Duplicates(prototypes=(first, second), similarity=found.similarity)

    return window.page(_duplicates(at.index), pair)


def suggestions(at: Snapshot, detector: DetectorName = DEFAULT_DETECTOR) -> Suggestions:
    items = [
        Suggestion(prototype=one.prototype, inconsistency=one.inconsistency, suggested=one.labels)
        for one in at.detected(detector).values()
    ]
    return Suggestions(items=items)


def described(at: Snapshot, postings: Postings) -> list[Patch]:
    def one(patch: int, activation: float) -> Patch:
        entry, cell = at.locate(patch)
        return Patch(
            id=patch,
            photo=entry.name,
            label=at.classes[entry.label],
            box=patch_box(cell, at.grid),
            activation=activation,
            url=at.links.patch(at.model.id, entry.digest, corner(cell, at.grid)),
            photo_url=at.links.photo(at.model.id, entry.digest),
        )

    return list(map(one, postings.patches.tolist(), postings.activations.tolist()))


def votes(head: Head, classes: tuple[str, ...], prototype: int) -> list[Vote]:
    weights = zip(classes, head.weights[prototype].tolist(), strict=True)
    found = [Vote(name=name, weight=weight) for name, weight in weights if weight > 0]
    return sorted(found, key=lambda vote: -vote.weight)


@once_per_index
def _importance(index: Index) -> dict[int, float]:
    weights, labels = index.head.weights.numpy(), index.labels.numpy()

    def evidence(prototype: int) -> float:
        peaks = index.postings[prototype].peaks
        return float(peaks.activations.numpy() @ weights[prototype][labels[peaks.photos.numpy()]])

    each = {prototype: evidence(prototype) for prototype in index.head.voting}
    total = sum(each.values()) or 1
    return {prototype: own / total for prototype, own in each.items()}


def _matches(at: Snapshot, prototype: int, words: list[str]) -> bool:
    classes = (vote.name for vote in votes(at.head, at.classes, prototype))
    text = " ".join([at.head.names.get(prototype, ""), *classes]).casefold()
    return all(word in text or word == str(prototype) for word in words)


def _rank(at: Snapshot, selection: Selection) -> Callable[[int], tuple[float, ...]]:
    """Sorting is stable, so ties stay in the order of their ids."""
    match selection.order:
        case "inconsistency":
            findings = at.findings
            return lambda one: (-findings[one].inconsistency if one in findings else 0,)
        case "importance":
            importance = _importance(at.index)
            return lambda one: (-importance.get(one, 0),)
        case "class" if selection.label is not None:
            own = at.head.weights[:, at.label_of(selection.label)].tolist()
            return lambda one: (-own[one],)
        case "class":
            weights, labels = (column.tolist() for column in at.head.weights.max(dim=1))
            return lambda one: (weights[one] == 0, labels[one], -weights[one])
        case "id":
            return lambda one: ()
