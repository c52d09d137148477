"""The paper's own split of Oxford-IIIT Pet: the photos with a head box, 2,953 to 733."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from yoursprotop.data.collection import Collection
from yoursprotop.data.layouts.pets import LISTS
from yoursprotop.data.listing import files
from yoursprotop.errors import BadInput
from yoursprotop.files import publishing

TEST_SHARE = 733 / 3686


def write_paper_split(pets: Collection, folder: Path) -> None:
    """A second Pets folder, which any command reads: new lists, and a link to the same photos."""
    images = pets.photos[0].path.parent
    boxes = images.parent / "annotations/xmls"
    # The official lists leave out some photos that have a box.
    stems = [box.stem for box in files(boxes) if box.suffix == ".xml"] if boxes.is_dir() else []
    keys = {_breed(photo.path.stem): 1 + pets.classes.index(photo.label) for photo in pets.photos}
    boxed = [stem for stem in stems if _breed(stem) in keys and (images / f"{stem}.jpg").is_file()]
    if not (test := held_out(boxed)):
        raise BadInput(f"The paper's split needs photos with boxes, but {boxes} has {len(boxed)}.")

    for split, table in LISTS.items():
        own = (stem for stem in boxed if (stem in test) == (split == "test"))
        with publishing(folder / "annotations" / table) as scratch:
            rows = (f"{stem} {keys[_breed(stem)]} 0 0\n" for stem in own)
            scratch.write_text("".join(rows), encoding="utf-8")
    (folder / "images").unlink(missing_ok=True)
    (folder / "images").symlink_to(images.resolve(), target_is_directory=True)


def held_out(stems: Iterable[str]) -> set[str]:
    """A fixed draw of the paper's share of the photos, taken evenly from the breeds."""
    breeds = defaultdict(list)
    for stem in sorted(stems, key=lambda stem: hashlib.sha256(ascii(stem).encode()).digest()):
        breeds[_breed(stem)].append(stem)
    turns = sorted(
        ((place + 0.5) / len(some), stem)
        for some in breeds.values()
        for place, stem in enumerate(some)
    )
    return {stem for _, stem in turns[: round(TEST_SHARE * len(turns))]}


def _breed(stem: str) -> str:
    return stem.rsplit("_", 1)[0]
