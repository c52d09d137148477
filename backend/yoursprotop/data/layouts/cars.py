"""Stanford Cars: MATLAB tables beside the folders cars_train and cars_test."""

from pathlib import Path
from typing import Any

from yoursprotop.data.collection import Collection, Photo, Skipped, Split
from yoursprotop.data.listing import name_within
from yoursprotop.data.tables import inner_path
from yoursprotop.errors import BadInput

TEST_LABELS = "cars_test_annos_withlabels.mat"
TABLE_FOLDERS = ("devkit", ".", "car_devkit/devkit", "devkit/devkit")


def matches(folder: Path) -> bool:
    return (folder / "cars_train").is_dir() and _find(folder, "cars_train_annos.mat") is not None


def read(folder: Path) -> Collection:
    classes = [str(name) for name in _load(folder, "cars_meta.mat", "class_names")]
    tested = _find(folder, TEST_LABELS) is not None and (folder / "cars_test").is_dir()
    train: Split | None = "train" if tested else None
    photos = _photos(folder, "cars_train", "cars_train_annos.mat", classes, train)
    skipped = []
    if tested:
        photos += _photos(folder, "cars_test", TEST_LABELS, classes, "test")
    elif (folder / "cars_test").is_dir():
        skipped.append(Skipped("cars_test", f"These photos have no labels without {TEST_LABELS}."))
    used = {photo.label for photo in photos}
    names = tuple(dict.fromkeys(name for name in classes if name in used))
    return Collection("cars", names, tuple(photos), tuple(skipped))


def _find(folder: Path, table: str) -> Path | None:
    places = (folder / place / table for place in TABLE_FOLDERS)
    return next((path for path in places if path.is_file()), None)


def _load(folder: Path, table: str, variable: str) -> list[Any]:
    from scipy.io import loadmat  # slow to import, and no other layout needs it

    path = _find(folder, table)
    if path is None:
        raise BadInput(f"The Cars table {table} is missing from {folder / 'devkit'}.")
    try:
        rows = loadmat(path, simplify_cells=True)[variable]
        # MATLAB does not tell a table of one row from the row itself.
        return [rows] if isinstance(rows, dict | str) else list(rows)
    except Exception as error:  # scipy has no one exception for a damaged file
        raise BadInput(f"{path} is not a MATLAB file with the variable {variable!r}.") from error


def _photos(
    folder: Path, subset: str, table: str, classes: list[str], split: Split | None
) -> list[Photo]:
    pictures = folder / subset
    if (pictures / subset).is_dir():
        pictures /= subset
    labels = dict(enumerate(classes, start=1))
    photos = []
    for number, row in enumerate(_load(folder, table, "annotations"), start=1):
        try:
            path = pictures / inner_path(str(row["fname"]))
            x1, y1, x2, y2 = (float(row[f"bbox_{edge}"]) for edge in ("x1", "y1", "x2", "y2"))
            label = labels[int(row["class"])]
        except (LookupError, TypeError, ValueError) as error:
            raise BadInput(
                f"{_find(folder, table)}, row {number}: expected a file name, a box and "
                f"a class from 1 to {len(classes)}."
            ) from error
        box = (x1 - 1, y1 - 1, x2, y2)  # MATLAB counts pixels from 1 and includes the last
        photos.append(Photo(name_within(folder, path), path, label, split, box))
    return photos
