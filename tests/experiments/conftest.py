import math

import numpy as np
import pytest
from PIL import Image

from tests.planted import CELLS, PHOTOS, WIDTH, planted
from yoursprotop.data.catalog import Catalog, Entry
from yoursprotop.data.folder import ModelFolder
from yoursprotop.engine.stored import StoredModel
from yoursprotop.net.backbone import BackboneSpec
from yoursprotop.net.features import write_features
from yoursprotop.net.formats import save_head
from yoursprotop.net.geometry import INPUT_SIZE, patch_box
from yoursprotop.net.tensors import save_tensors

GRID = math.isqrt(CELLS)
PARTS = ("head", "wing", "tail")


@pytest.fixture
def pipnet(tmp_path):
    """The planted model on disk. In its first patch, each photo shows its class's own part."""
    folder, index = ModelFolder(tmp_path / "pipnet"), planted()
    folder.photos.mkdir(parents=True)
    left, top, right, bottom = patch_box(0, GRID)
    inside, nowhere = ((left + right) / 2, (top + bottom) / 2), (2, 2)
    entries = []
    for photo, label in enumerate(index.labels.tolist()):
        points = [(part, *(inside if n == label else nowhere)) for n, part in enumerate(PARTS)]
        name = str(photo)
        entries.append(Entry(name=name, label=label, digest=name, points=points, has_part_map=True))
        parts = np.zeros((INPUT_SIZE, INPUT_SIZE), np.uint8)
        parts[: round(bottom * INPUT_SIZE), : round(right * INPUT_SIZE)] = 1 + label
        Image.fromarray(parts).save(folder.part_map(name))
        Image.fromarray(80 * parts).convert("RGB").save(folder.photo(name))
    for split in ("train", "test"):
        write_features(folder.features(split), (PHOTOS, CELLS, WIDTH), index.features)
    Catalog(
        layout="planted",
        classes=tuple("ABC"),
        photos={"train": entries, "val": (), "test": entries},
        skipped=(),
        scored_on_crops=False,
        seed=0,
    ).save(folder.catalog)
    spec = BackboneSpec(
        architecture="planted",
        arguments={},
        unstrided=(),
        mean=(0, 0, 0),
        std=(1, 1, 1),
        grid=GRID,
        width=WIDTH,
        standardised=False,
    )
    save_tensors(folder.backbone, spec, {})
    save_head(folder.head, index.head)
    return StoredModel("pipnet", folder)
