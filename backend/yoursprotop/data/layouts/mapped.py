"""Class folders whose photos have part maps in mirrored folders: train_part_map and so on."""

from collections.abc import Mapping
from pathlib import Path

from yoursprotop.data.collection import Collection, Colour, Photo, Split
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
    # Numbered classes go in numerical order.
    classes = sorted({p.label for p in photos}, key=lambda n: n.zfill(9) if n.isdigit() else n)
    return Collection(layout, tuple(classes), tuple(photos), part_colours=part_colours)
