"""CUB-200-2011: space-separated tables joined on the image id."""

import re
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from yoursprotop.data.collection import Box, Collection, PartPoint, Photo, Split
from yoursprotop.data.listing import name_within
from yoursprotop.data.tables import finite, inner_path, read_rows
from yoursprotop.errors import BadInput

Value = TypeVar("Value")
SPLITS: dict[str, Split] = {"1": "train", "0": "test"}


def matches(folder: Path) -> bool:
    return (folder / "images.txt").is_file() and (folder / "image_class_labels.txt").is_file()


def read(folder: Path) -> Collection:
    classes = _by_id(folder / "classes.txt", "class name", _class_name)
    images = _by_id(folder / "images.txt", "image file", inner_path)

    def column(table: str, columns: str, parse: Callable[..., Value]) -> dict[int, Value]:
        values = _by_id(folder / table, columns, parse)
        if missing := images.keys() - values.keys():
            raise BadInput(f"{folder / table} has no line for image {min(missing)}.")
        return values

    labels = column("image_class_labels.txt", "image class", lambda key: classes[int(key)])
    splits = column("train_test_split.txt", "image is_training", SPLITS.__getitem__)
    boxes = column("bounding_boxes.txt", "image x y width height", _box)
    points = _points(folder / "parts")
    photos = []
    for key, file in sorted(images.items()):
        path = folder / "images" / file
        name = name_within(folder, path)
        photos.append(Photo(name, path, labels[key], splits[key], boxes[key], tuple(points[key])))
    used = {photo.label for photo in photos}
    names = dict.fromkeys(name for _, name in sorted(classes.items()) if name in used)
    return Collection("cub", tuple(names), tuple(photos), scored_on_crops=True)


def _by_id(path: Path, columns: str, parse: Callable[..., Value]) -> dict[int, Value]:
    values: dict[int, Value] = {}

    def row(key: str, *rest: str) -> tuple[int, Value]:
        if int(key) in values:
            raise ValueError(f"the id {key} is on an earlier line too")
        return int(key), parse(*rest)

    for key, value in read_rows(path, columns, row):
        values[key] = value
    return values


def _class_name(text: str) -> str:
    return re.sub(r"^\d+\.", "", text).replace("_", " ")


def _box(*fields: str) -> Box:
    x, y, width, height = map(finite, fields)
    return x, y, x + width, y + height


def _points(folder: Path) -> dict[int, list[PartPoint]]:
    points: dict[int, list[PartPoint]] = defaultdict(list)
    if not folder.is_dir():
        return points
    parts = _by_id(folder / "parts.txt", "part name", lambda n: re.sub(r"^(left|right)\s+", "", n))

    def row(image: str, part: str, x: str, y: str, visible: str) -> tuple[int, PartPoint, float]:
        return int(image), PartPoint(parts[int(part)], finite(x), finite(y)), finite(visible)

    for image, point, visible in read_rows(folder / "part_locs.txt", "image part x y visible", row):
        if visible:
            points[image].append(point)
    return points
