"""The demo photos: birds composed of shared parts, with exact part maps."""

import json
from pathlib import Path
from random import Random

from yoursprotop.data.creatures.portrait import portrait
from yoursprotop.data.creatures.species import SPECIES
from yoursprotop.data.layouts.creatures import FORMAT, MARKER
from yoursprotop.data.layouts.mapped import SPLITS, part_map_path
from yoursprotop.errors import BadInput


def write_creatures(
    folder: Path, *, classes: int = 8, train: int = 24, test: int = 8, seed: int = 0
) -> None:
    """Fill a new folder with `train` and `test` photos of each class, as the seed decides."""
    if not 2 <= classes <= len(SPECIES):
        raise BadInput(f"The creatures come in 2 to {len(SPECIES)} classes, not {classes}.")
    if train < 1 or test < 1:
        raise BadInput("Each class needs at least one training photo and one test photo.")
    chosen = SPECIES[:classes]
    for split, count in zip(SPLITS, (train, test), strict=True):
        for species in chosen:
            for number in range(count):
                photo, parts = portrait(species, Random(f"{seed}/{split}/{species.name}/{number}"))
                photo_path = folder / split / species.name / f"{number:03d}.jpg"
                parts_path = part_map_path(folder, split, species.name, photo_path.stem)
                for path in (photo_path, parts_path):
                    path.parent.mkdir(parents=True, exist_ok=True)
                photo.save(photo_path, quality=92, subsampling=0)
                parts.save(parts_path)
    # Written last, so that its presence means a complete set.
    marker = {"format": FORMAT, "seed": seed, "classes": {s.name: s.variants for s in chosen}}
    (folder / MARKER).write_text(json.dumps(marker, indent=2) + "\n", encoding="utf-8")
