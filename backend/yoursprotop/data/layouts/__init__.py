"""Recognise how a folder of photos is laid out, and read it. No photo is opened here."""

from pathlib import Path
from typing import Protocol

from yoursprotop.data.collection import Collection
from yoursprotop.data.layouts import cars, class_folders, creatures, cub, funnybirds, labelled, pets
from yoursprotop.data.listing import subfolders
from yoursprotop.errors import BadInput


class Layout(Protocol):
    def matches(self, folder: Path) -> bool: ...

    def read(self, folder: Path) -> Collection: ...


PUBLISHED: tuple[Layout, ...] = (creatures, cub, cars, pets, funnybirds)
MAX_WRAPPERS = 8


def read_collection(folder: Path, least_classes: int = 2) -> Collection:
    """The photos in a folder, with whatever labels, splits, boxes and parts it gives them."""
    try:
        if not folder.exists():
            raise BadInput(f"The folder {folder} does not exist.")
        if not folder.is_dir():
            raise BadInput(
                f"{folder} is a file; give the folder that holds the photos and any table of "
                "labels. Unpack an archive first."
            )
        collection = _read(folder.absolute())
    except OSError as error:
        raise BadInput(f"{error.filename} cannot be read: {error.strerror}.") from error
    if not collection.photos:
        raise BadInput(f"The folder {folder} holds no photos.")
    if len(collection.classes) < least_classes:
        raise BadInput(
            f"The folder {folder} holds only one class, {collection.classes[0]!r}; "
            "a classifier needs at least two."
        )
    return collection


def _read(given: Path) -> Collection:
    folder = given
    for _ in range(MAX_WRAPPERS):
        inner = subfolders(folder)
        # Downloads often put extras, such as segmentations, beside the set itself.
        for candidates in ([folder], inner):
            found = [(lay, path) for path in candidates for lay in PUBLISHED if lay.matches(path)]
            if len(found) > 1 and candidates is inner:
                names = ", ".join(path.name for _, path in found)
                raise BadInput(f"{folder} holds several collections ({names}); give one of them.")
            if found:
                layout, root = found[0]
                return layout.read(root)
        if not class_folders.is_wrapper(folder):
            break
        folder = inner[0]
    return labelled.read(folder, given)
