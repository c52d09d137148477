"""FunnyBirds: rendered birds in numbered class folders, with part maps."""

from pathlib import Path

from yoursprotop.data.collection import Collection, Colour
from yoursprotop.data.layouts.mapped import read_mapped

PART_COLOURS: dict[Colour, str] = {
    (255, 255, 0): "beak",
    (255, 255, 253): "eye",
    (255, 255, 254): "eye",
    (255, 0, 1): "foot",
    (255, 0, 2): "foot",
    (0, 255, 1): "wing",
    (0, 255, 2): "wing",
    (0, 0, 255): "tail",
    (170, 170, 170): "body",
}


def matches(folder: Path) -> bool:
    return (folder / "dataset_train.json").is_file() and (folder / "train_part_map").is_dir()


def read(folder: Path) -> Collection:
    return read_mapped(folder, "funnybirds", PART_COLOURS)
