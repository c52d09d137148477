"""The generated demo creatures: class folders, part maps and a marker file."""

from pathlib import Path

from yoursprotop.data.collection import Collection, Colour
from yoursprotop.data.layouts.mapped import read_mapped
from yoursprotop.data.tables import read_json
from yoursprotop.errors import BadInput

MARKER = "creatures.json"
FORMAT = 1
PART_COLOURS: dict[Colour, str] = {
    (255, 255, 0): "beak",
    (170, 170, 170): "body",
    (255, 0, 255): "crest",
    (255, 255, 255): "eye",
    (255, 0, 0): "foot",
    (0, 0, 255): "tail",
    (0, 255, 0): "wing",
}


def matches(folder: Path) -> bool:
    return (folder / MARKER).is_file()


def read(folder: Path) -> Collection:
    marker = read_json(folder / MARKER)
    if not isinstance(marker, dict) or marker.get("format") != FORMAT:
        raise BadInput(
            f"{folder / MARKER} is not of format {FORMAT}, the one that this release reads. "
            "Delete the folder and generate the creatures again."
        )
    return read_mapped(folder, "creatures", PART_COLOURS)
