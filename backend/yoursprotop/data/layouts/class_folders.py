"""One folder for each class, with or without train, val and test folders above them."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from yoursprotop.data.collection import Collection, Photo, Skipped, Split
from yoursprotop.data.listing import files, files_below, name_within, subfolders
from yoursprotop.errors import BadInput

SPLIT_FOLDERS: dict[str, Split] = {
    "train": "train",
    "training": "train",
    "val": "val",
    "valid": "val",
    "validation": "val",
    "test": "test",
    "testing": "test",
}


def is_wrapper(folder: Path) -> bool:
    """Whether the folder only wraps the real one, as unpacking an archive leaves it."""
    inner = subfolders(folder)
    return len(inner) == 1 and bool(subfolders(inner[0]))


def read(folder: Path, outermost: Path) -> Collection:
    """Read `folder`. Files in its wrappers, up to `outermost`, are reported as skipped."""
    splits = _split_folders(folder)
    found = [photo for parent, split in splits.items() for photo in _photos(folder, parent, split)]
    classes = sorted({photo.label for photo in found if photo.split in (None, "train")})
    wrappers = [parent for parent in folder.parents if parent.is_relative_to(outermost)]
    loose = [name_within(parent, path) for parent in wrappers for path in files(parent)]
    loose += [name_within(folder, path) for path in _loose_files(folder, splits)]
    if found and not {None, "train"} & set(splits.values()):
        raise BadInput(f"The folder {folder} has test or validation photos but no train folder.")
    if not classes and (loose or found):
        raise BadInput(
            f"The folder {folder} has no class folders with photos to train on. "
            "Put each class's photos in a folder named after the class."
        )

    skipped = [Skipped(name, "The file is in no class folder.") for name in loose]
    # test/Cat means train/cat, unless the training photos have both spellings.
    spelling = {name.casefold(): name for name in classes} | {name: name for name in classes}
    photos = []
    for photo in found:
        if label := spelling.get(photo.label) or spelling.get(photo.label.casefold()):
            photos.append(replace(photo, label=label))
        else:
            skipped.append(
                Skipped(photo.name, f"The class {photo.label!r} has no training photos.")
            )
    if not any(photo.split == "test" for photo in photos):
        photos = [replace(p, split=None) if p.split == "train" else p for p in photos]
    return Collection("folders", tuple(classes), tuple(photos), tuple(skipped))


def _split_of(folder: Path) -> Split | None:
    return SPLIT_FOLDERS.get(folder.name.casefold())


def _split_folders(folder: Path) -> dict[Path, Split | None]:
    """The folders that hold class folders, each with its split."""
    inner = subfolders(folder)
    splits: dict[Path, Split | None] = {path: _split_of(path) for path in inner if _split_of(path)}
    # Beside "bus" and "car", "train" is a class; beside "test", or holding classes, it is a split.
    holds_classes = any(
        split == "train" and len(subfolders(path)) > 1 for path, split in splits.items()
    )
    if splits and (len(splits) > 1 or len(inner) == 1 or (holds_classes and len(inner) == 2)):
        return splits
    return {folder: None}


def _photos(root: Path, parent: Path, split: Split | None) -> Iterator[Photo]:
    inner = subfolders(parent)
    # An archive for each split unpacks to train/train/<class>.
    if split and len(inner) == 1 and _split_of(inner[0]) == split and subfolders(inner[0]):
        inner = subfolders(inner[0])
    for class_folder in inner:
        label = name_within(class_folder.parent, class_folder)
        for path in files_below(class_folder):
            yield Photo(name_within(root, path), path, label, split)


def _loose_files(folder: Path, splits: dict[Path, Split | None]) -> Iterator[Path]:
    yield from files(folder)
    if folder not in splits:
        for path in subfolders(folder):
            yield from files(path) if path in splits else files_below(path)
