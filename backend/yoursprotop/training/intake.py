"""Decide which photos a model uses, and for what."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import get_args

from torch import Tensor

from yoursprotop.data.catalog import Catalog, Entry
from yoursprotop.data.collection import Collection, Photo, Skipped, Split
from yoursprotop.data.splits import assign_splits
from yoursprotop.errors import BadInput
from yoursprotop.net.tensors import load_tensor
from yoursprotop.training.extraction import Extracted, Reading

SPLITS: tuple[Split, ...] = get_args(Split)


@dataclass(frozen=True)
class Candidate:
    """A readable photo. Its entry's label counts in the classes that it was read with."""

    entry: Entry
    split: Split
    features: Callable[[], Tensor]  # (views, cells, width)


def candidates(
    extracted: Sequence[Extracted], classes: Sequence[str], seed: int
) -> tuple[list[Candidate], list[Skipped]]:
    """The readable photos, each with a split, and the others with their reasons."""
    photos, readings = [one.photo for one in extracted], [one.reading for one in extracted]
    features = [partial(load_tensor, one.shard, str(one.place)) for one in extracted]
    return _candidates(photos, readings, features, classes, seed)


def settle(collection: Collection, readings: Sequence[Reading], seed: int) -> Collection:
    """Just the photos and classes that a model will admit, each photo with its split."""
    unseen = [Tensor] * len(readings)  # admission looks at no feature
    found, skipped = _candidates(collection.photos, readings, unseen, collection.classes, seed)
    catalog, _ = admit(found, collection, skipped, seed)
    # A table can list one file in two splits, of which only one is admitted.
    admitted = {(entry.name, split) for split, some in catalog.photos.items() for entry in some}
    readable = [p for p, read in zip(collection.photos, readings, strict=True) if not read.problem]
    photos = tuple(p for p in assign_splits(readable, seed) if (p.name, p.split) in admitted)
    return replace(collection, classes=catalog.classes, photos=photos, skipped=catalog.skipped)


def _candidates(
    photos: Sequence[Photo],
    readings: Sequence[Reading],
    features: Sequence[Callable[[], Tensor]],
    classes: Sequence[str],
    seed: int,
) -> tuple[list[Candidate], list[Skipped]]:
    both = zip(photos, readings, strict=True)
    skipped = [Skipped(photo.name, reading.problem) for photo, reading in both if reading.problem]
    rows = [row for row, reading in enumerate(readings) if not reading.problem]
    labels = {name: label for label, name in enumerate(classes)}
    found = []
    for row, photo in zip(rows, assign_splits([photos[row] for row in rows], seed), strict=True):
        width, height = readings[row].size
        entry = Entry(
            name=photo.name,
            label=labels[photo.label],
            digest=readings[row].digest,
            points=tuple((at.part, at.x / width, at.y / height) for at in photo.points),
            has_part_map=photo.part_map is not None,
        )
        found.append(Candidate(entry, photo.split or "train", features[row]))
    return found, skipped


def admit(
    found: Sequence[Candidate], collection: Collection, skipped: Sequence[Skipped], seed: int
) -> tuple[Catalog, dict[Split, list[Candidate]]]:
    """Keep the classes that can be learned, and the held-out photos that are really unseen."""
    trained = {one.entry.digest: one.entry.name for one in found if one.split == "train"}
    learnable = sorted({one.entry.label for one in found if one.split == "train"})
    skipped = [*collection.skipped, *skipped]
    if len(learnable) < 2:
        example = f" {skipped[-1].photo}: {skipped[-1].reason}" if skipped else ""
        raise BadInput(
            f"A classifier needs readable training photos of at least 2 classes; found "
            f"{len(learnable)}. {len(skipped)} files were skipped.{example}"
        )

    labels = {old: new for new, old in enumerate(learnable)}
    kept: dict[Split, list[Candidate]] = {split: [] for split in SPLITS}
    for one in found:
        if one.split != "train" and one.entry.digest in trained:
            reason = f"It is the training photo {trained[one.entry.digest]}, so it is not scored."
            skipped.append(Skipped(one.entry.name, reason))
        elif one.entry.label not in labels:
            skipped.append(Skipped(one.entry.name, "Its class has no readable training photo."))
        else:
            kept[one.split].append(one)

    def entries(split: Split) -> Iterator[Entry]:
        return (
            one.entry.model_copy(update={"label": labels[one.entry.label]}) for one in kept[split]
        )

    catalog = Catalog(
        layout=collection.layout,
        classes=tuple(collection.classes[label] for label in learnable),
        photos={split: tuple(entries(split)) for split in SPLITS},
        skipped=tuple(skipped),
        scored_on_crops=collection.scored_on_crops,
        seed=seed,
    )
    return catalog, kept
