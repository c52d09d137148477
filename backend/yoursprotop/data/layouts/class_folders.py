"""One folder for each class, with or without train, val and test folders above them."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from yoursprotop.data.collection import Collection, Photo, Skipped, Split
from yoursprotop.data.layouts.classes import collected
from yoursprotop.data.listing import files, files_below, name_within, subfolders, words
from yoursprotop.data.splits import SPLIT_WORDS, split_in
from yoursprotop.errors import BadInput


def is_wrapper(folder: Path) -> bool:
    """Whether the folder only wraps the real one, as unpacking an archive leaves it."""
    inner = subfolders(folder)
    return len(inner) == 1 and bool(subfolders(inner[0]))


def read(folder: Path, outermost: Path) -> Collection:
    """Read `folder`. Files in its wrappers, up to `outermost`, are reported as skipped."""
    splits = _split_folders(folder)
    found = photos_in(folder)
    wrappers = [parent for parent in folder.parents if parent.is_relative_to(outermost)]
    loose = [name_within(parent, path) for parent in wrappers for path in files(parent)]
    loose += [name_within(folder, path) for path in _loose_files(folder, splits)]
    if found and not {None, "train"} & set(splits.values()):
        raise BadInput(f"The folder {folder} has test or validation photos but no train folder.")
    if (loose or found) and not any(photo.split in (None, "train") for photo in found):
        raise BadInput(
            f"The folder {folder} has no class folders with photos to train on. "
            "Put each class's photos in a folder named after the class, "
            "or add a CSV file with the columns filename and label."
        )

    skipped = [Skipped(name, "The file is in no class folder.") for name in loose]
    # As torchvision's ImageFolder orders them, and so any network that was trained through it.
    return collected("folders", found, skipped, sorted)


def photos_in(folder: Path) -> list[Photo]:
    """Every file in a class folder."""
    splits = _split_folders(folder)
    return [photo for parent, split in splits.items() for photo in _photos(folder, parent, split)]


def _split_folders(folder: Path) -> dict[Path, Split | None]:
    """The folders that hold class folders, each with its split."""
    inner = subfolders(folder)
    paired = _paired(inner)
    splits: dict[Path, Split | None] = {
        path: split_in(path.name)
        for path in inner
        if path.name.casefold() in SPLIT_WORDS or path in paired
    }
    # Beside "bus" and "car", "train" is a class; beside "test", or holding classes, it is a split.
    holds_classes = any(
        split == "train" and len(subfolders(path)) > 1 for path, split in splits.items()
    )
    if splits and (len(splits) > 1 or len(inner) == 1 or (holds_classes and len(inner) == 2)):
        return splits
    return {folder: None}


def _paired(folders: list[Path]) -> set[Path]:
    """Those named alike but for their split: seg_train and seg_test, not steam train.

    A second such set, as train_masks and test_masks are, holds something other than more photos.
    """
    alike = defaultdict(list)
    for path in folders:
        if split_in(path.name):
            alike[tuple(word for word in words(path.name) if word not in SPLIT_WORDS)].append(path)
    sets = {rest: some for rest, some in alike.items() if len({split_in(p.name) for p in some}) > 1}
    if () in sets:
        return set(sets[()])
    if len(sets) > 1:
        names = " and ".join(min(some).name for some in sets.values())
        raise BadInput(
            f"Each of {names} could hold the photos. Name the right folders train and test."
        )
    return {path for some in sets.values() for path in some}


def _photos(root: Path, parent: Path, split: Split | None) -> Iterator[Photo]:
    inner = subfolders(parent)
    # An archive for each split unpacks to train/train/<class>.
    if split and len(inner) == 1 and split_in(inner[0].name) == split and subfolders(inner[0]):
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
