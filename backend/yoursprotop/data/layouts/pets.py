"""Oxford-IIIT Pet: the official split, with the head boxes that some photos have."""

from pathlib import Path

from yoursprotop.data.collection import Box, Collection, Photo, Split
from yoursprotop.data.listing import name_within
from yoursprotop.data.tables import finite, inner_path, read_rows, read_xml
from yoursprotop.errors import BadInput

LISTS: dict[Split, str] = {"train": "trainval.txt", "test": "test.txt"}
EDGES = ("xmin", "ymin", "xmax", "ymax")


def matches(folder: Path) -> bool:
    return (folder / "annotations/trainval.txt").is_file() and (folder / "images").is_dir()


def read(folder: Path) -> Collection:
    annotations = folder / "annotations"
    classes: dict[int, str] = {}
    photos = []
    for split, table in LISTS.items():
        rows = read_rows(annotations / table, "name class species breed", _row, numbered=1)
        for stem, key in rows:
            # No table names the breeds; the photos are called <breed>_<number>.
            label = classes.setdefault(key, stem.rsplit("_", 1)[0].replace("_", " "))
            path = folder / "images" / f"{stem}.jpg"
            box = _head_box(annotations / "xmls" / f"{stem}.xml")
            photos.append(Photo(name_within(folder, path), path, label, split, box))
    names = dict.fromkeys(name for _, name in sorted(classes.items()))
    return Collection("pets", tuple(names), tuple(photos))


def _row(name: str, key: str, _species: str, _breed: str) -> tuple[str, int]:
    return inner_path(name), int(key)


def _head_box(path: Path) -> Box | None:
    if not path.is_file():
        return None
    box = read_xml(path).find("{*}object/{*}bndbox")
    if box is None:
        return None
    try:
        x1, y1, x2, y2 = (finite(box.findtext("{*}" + edge, "")) for edge in EDGES)
    except ValueError as error:
        raise BadInput(f"{path} is not a Pascal VOC box: {error}.") from error
    return x1 - 1, y1 - 1, x2, y2  # VOC counts pixels from 1 and includes the last
