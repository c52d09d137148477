"""Class folders whose photos have part maps in mirrored folders: train_part_map and so on."""

from collections.abc import Mapping
from pathlib import Path

from yoursprotop.data.collection import Collection, Colour, Photo, Split
from yoursprotop.data.layouts.classes import in_order
from yoursprotop.data.listing import files, name_within, subfolders

SPLITS: tuple[Split, ...] = ("train", "test")


def part_map_path(folder: Path, split: Split, class_folder: str, stem: str) -> Path:
    return folder / f"{split}_part_map" / class_folder / f"{stem}.png"


def read_mapped(folder: Path, layout: str, part_colours: Mapping[Colour, str]) -> Collection:
    photos = []
    for split in SPLITS:
        for class_folder in subfolders(folder / split):
            label = name_within(folder / split, class_folder)
            for path in files(class_folder):
                expected = part_map_path(folder, split, class_folder.name, path.stem)
                part_map = expected if expected.is_file() else None
                name = name_within(folder, path)
                photos.append(Photo(name, path, label, split, part_map=part_map))
    classes = in_order(photo.label for photo in photos)
    return Collection(layout, classes, tuple(photos), part_colours=part_colours)
