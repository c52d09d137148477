"""The model under test: what is asked of it, and what the plain ways would take."""

import io
import shutil
from collections.abc import Callable
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from statistics import median

import numpy as np
import torch

from benchmarks.report import duration, seconds
from benchmarks.scale.ways import Python
from yoursprotop.concepts.drawing import SHOWN_PATCHES
from yoursprotop.concepts.index import Index
from yoursprotop.data.pictures import open_upright
from yoursprotop.labels import Method
from yoursprotop.net.features import chunks
from yoursprotop.schemas.changes import Change, Merge, Rename, Split
from yoursprotop.service import models
from yoursprotop.store.database import FILE
from yoursprotop.store.workspace import Workspace

DEPTH = 100
LABELS = "AAABBB"
TRIED = 9  # prototypes, and photos
SAMPLE_PHOTOS = 64


class Subject:
    def __init__(self, original: Workspace, name: str, scratch: Path) -> None:
        """Works in `scratch`, on links to the model's files, so the original gains no version."""
        self.first = models.find(original, name).id
        self.scratch = scratch
        self.workspace = _linked(original, self.first, scratch / "workspace")
        way = Python(self.workspace, self.first)
        self._at = at = way.at(self.first)
        self.index = at.index
        at.warm()  # saves the findings, should they be missing
        splittable = _splittable(at.index)
        self.tried = splittable[:: max(1, len(splittable) // TRIED)][:TRIED]
        entries = at.model.catalog.photos
        self.photos = [at.model.folder.photo(one.digest) for one in entries["train"][:TRIED]]
        self.test_photos = len(entries["test"])
        self.search = at.classes[-1]
        self.deep = self.first
        for change in islice(cycle(_MIX), DEPTH):
            self.deep = way.change(self.deep, change(way.at(self.deep).index)).version
        self.deep_tried = _splittable(way.at(self.deep).index)[-TRIED:]
        self._dense_seconds = _dense_seconds(at.index)

    def split(self, prototype: int, method: Method) -> Split:
        return _split(self.index, prototype, method)

    def dense(self, photos: int) -> str:
        return f"a dense pass over {photos:,} photos: {duration(self._dense_seconds * photos)}"

    def backbone_seconds(self) -> float:
        """Decoding a photo and running the backbone, on all cores."""
        backbone = self._at.model.backbone
        return _typical(lambda photo: backbone.see(open_upright(photo.read_bytes())), self.photos)

    def decoding(self) -> str:
        count = len(self.index.head.listed) * SHOWN_PATCHES
        each = _typical(lambda photo: open_upright(photo.read_bytes()), self.photos)
        return f"decoding {count:,} photos: {duration(each * count)}"

    def savetxt(self) -> str:
        rows = len(self.index.labels) + self.test_photos
        sample = np.zeros((SAMPLE_PHOTOS, len(self.index.head.listed)))
        each = seconds(lambda: np.savetxt(io.StringIO(), sample, "%.4g", ",")) / len(sample)
        return f"`numpy.savetxt`: {duration(each * rows)}"


def _linked(original: Workspace, model: str, path: Path) -> Workspace:
    folder = path / "models" / model
    folder.mkdir(parents=True)
    for file in (*original.path.glob(f"{FILE}*"), original.secrets_file):
        shutil.copy(file, path)
    for file in original.shelf.model(model).path.iterdir():
        if file != original.shelf.model(model).version("any").parent:
            (folder / file.name).symlink_to(file)
    linked = Workspace(path)
    for other in models.models(linked):
        if other.id != model:  # a server warms the newest model
            models.delete(linked, other)
    return linked


def _splittable(index: Index) -> list[int]:
    return [one for one in index.head.listed if len(index.postings[one].peaks) >= len(LABELS)]


def _split(index: Index, prototype: int, method: Method = "nested") -> Split:
    labels = zip(index.postings[prototype].gallery.patches.tolist(), LABELS, strict=False)
    return Split(prototype=prototype, labels=dict(labels), method=method)


def _split_oldest(index: Index) -> Change:
    return _split(index, _splittable(index)[0])


def _rename_newest(index: Index) -> Change:
    return Rename(prototype=index.head.listed[-1], name="Part")


def _merge_oldest(index: Index) -> Change:
    return Merge(prototypes=list(index.head.listed[:2]))


_MIX = (_split_oldest, _split_oldest, _rename_newest, _split_oldest, _merge_oldest)


def _dense_seconds(index: Index) -> float:
    """For one photo, from a sample."""
    some = index.features[:SAMPLE_PHOTOS]
    batches = (batch for _, batch in chunks(some, torch.device("cpu")))
    return seconds(lambda: list(map(index.head.scores, batches))) / len(some)


def _typical(work: Callable[[Path], object], photos: list[Path]) -> float:
    return median(seconds(partial(work, photo)) for photo in photos)
