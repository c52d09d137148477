"""From photos with labels to a collection, for the layouts that list no classes of their own."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from yoursprotop.data.collection import Collection, Photo, Skipped


def in_order(labels: Iterable[str]) -> tuple[str, ...]:
    """Each class once. Numbered ones go in numerical order."""
    return tuple(sorted(set(labels), key=lambda n: (n.zfill(9) if n.isdigit() else n, n)))


def collected(
    layout: str,
    found: Sequence[Photo],
    skipped: Sequence[Skipped],
    order: Callable[[set[str]], Iterable[str]],
) -> Collection:
    """The classes are those with training photos, which await a split if nothing tests them."""
    classes = tuple(order({photo.label for photo in found if photo.split in (None, "train")}))
    # test/Cat means train/cat, unless the training photos have both spellings.
    spelling = {name.casefold(): name for name in classes} | {name: name for name in classes}
    photos, untrained = [], []
    for photo in found:
        if label := spelling.get(photo.label) or spelling.get(photo.label.casefold()):
            photos.append(replace(photo, label=label))
        else:
            reason = f"The class {photo.label!r} has no training photos."
            untrained.append(Skipped(photo.name, reason))
    tested = any(photo.split == "test" for photo in photos)
    photos = [
        replace(photo, split="train" if tested else None)
        if photo.split in (None, "train")
        else photo
        for photo in photos
    ]
    return Collection(layout, classes, tuple(photos), (*skipped, *untrained))
