"""The split that a name stands for, and a split for photos that came without one."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from yoursprotop.data.collection import Photo, Split
from yoursprotop.data.listing import words

TEST_SHARE = 0.2
SPLIT_WORDS: dict[str, Split] = {
    "train": "train",
    "training": "train",
    "val": "val",
    "valid": "val",
    "validation": "val",
    "test": "test",
    "testing": "test",
}


def split_in(name: str) -> Split | None:
    """The one split that a name such as "seg_train" or "testLabels" speaks of."""
    named = {SPLIT_WORDS[word] for word in words(name) if word in SPLIT_WORDS}
    return named.pop() if len(named) == 1 else None


def assign_splits(photos: Sequence[Photo], seed: int) -> list[Photo]:
    """The same photos in the same order, with a stratified split for those that have none."""
    undecided: dict[str, list[int]] = defaultdict(list)
    for place, photo in enumerate(photos):
        if photo.split is None:
            undecided[photo.label].append(place)

    assigned = list(photos)
    for places in undecided.values():
        places.sort(key=lambda place: _lot(photos[place], seed))
        held_out = max(1, round(TEST_SHARE * len(places))) if len(places) > 1 else 0
        for rank, place in enumerate(places):
            assigned[place] = replace(photos[place], split="test" if rank < held_out else "train")
    return assigned


def _lot(photo: Photo, seed: int) -> tuple[bytes, str]:
    """A place in the draw that survives moving the folder or converting the photos."""
    key = f"{seed}/{photo.label}/{PurePosixPath(photo.name).stem}"
    return hashlib.sha256(key.encode()).digest(), photo.name
