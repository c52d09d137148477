"""A model on disk, and the index of any of its versions."""

import threading
from collections import OrderedDict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property
from weakref import WeakValueDictionary

import numpy as np
import torch
from numpy.typing import NDArray
from PIL import Image
from torch import Tensor

from yoursprotop.concepts.detection import Finding
from yoursprotop.concepts.index import Index
from yoursprotop.concepts.root_index import RootIndex
from yoursprotop.data.collection import Split
from yoursprotop.data.folder import ModelFolder
from yoursprotop.engine import detecting
from yoursprotop.errors import NotFound
from yoursprotop.net.backbone import Backbone
from yoursprotop.net.device import best_device
from yoursprotop.net.edits import Edit
from yoursprotop.net.features import open_features
from yoursprotop.net.formats import load_backbone, load_edits, load_head, save_edits
from yoursprotop.net.head import Head

CACHE_BYTES = 512 * 2**20
LIGHT_INDEX_BYTES = 2**20


@dataclass(frozen=True)
class View:
    """One way of showing one split's photos to the network."""

    split: Split
    cropped: bool = False


TRAINING = View("train")


class IndexCache:
    """Recent later versions' indexes, bounded by the memory that they add to the first one's."""

    def __init__(self) -> None:
        self._entries: OrderedDict[Hashable, tuple[Index, dict[Hashable, int]]] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, key: Hashable) -> Index | None:
        with self._lock:
            if key not in self._entries:
                return None
            self._entries.move_to_end(key)
            return self._entries[key][0]

    def put(self, key: Hashable, index: Index, first: Index) -> None:
        sizes = {key: LIGHT_INDEX_BYTES + index.head.weights.nbytes}
        # A `paper` split's root counts once, for as long as any of its descendants is here.
        if index.root is not first.root:
            sizes[index.root] = sum(tensor.nbytes for tensor in vars(index.root).values())
        with self._lock:
            self._entries[key] = index, sizes
            while self._size() > CACHE_BYTES:
                self._entries.popitem(last=False)

    def _size(self) -> int:
        """However large the model, a few versions fit."""
        held = {part: size for _, sizes in self._entries.values() for part, size in sizes.items()}
        return sum(min(size, CACHE_BYTES // 4) for size in held.values())


class StoredModel:
    def __init__(self, id: str, folder: ModelFolder, cache: IndexCache | None = None) -> None:
        if not folder.catalog.exists():
            raise NotFound(f"The files of model {id} are gone from the workspace.")
        self.id = id
        self.folder = folder
        self.catalog = folder.read_catalog()
        self._findings = folder.path / "findings.json"
        self._cache = cache or IndexCache()
        self._first: dict[View, Index] = {}  # mapped from their files, so they cost little to keep
        self._parents: dict[str, str] = {}
        self._turns: WeakValueDictionary[Hashable, threading.Lock] = WeakValueDictionary()

    @cached_property
    def backbone(self) -> Backbone:
        return load_backbone(self.folder.backbone).to(best_device())

    @cached_property
    def first_head(self) -> Head:
        return load_head(self.folder.head)

    @property
    def views(self) -> list[View]:
        crops = (False, True) if self.catalog.scored_on_crops else (False,)
        held_out = [
            split for split, some in self.catalog.photos.items() if split != "train" and some
        ]
        return [TRAINING, *(View(split, cropped) for split in held_out for cropped in crops)]

    def features(self, view: View) -> Tensor:
        """A split's file holds its whole photos, then the crops that it is scored on, if any."""
        photos = len(self.catalog.photos[view.split])
        stored = open_features(self.folder.features(view.split))
        return stored[photos:] if view.cropped else stored[:photos]

    def part_map(self, digest: str) -> NDArray[np.uint8]:
        return np.asarray(Image.open(self.folder.part_map(digest)))

    def labels(self, split: Split) -> Tensor:
        return torch.tensor([entry.label for entry in self.catalog.photos[split]], dtype=torch.long)

    def index(self, version: str, view: View = TRAINING) -> Index:
        # A page asks several things at once, and one replay can serve them all.
        with self._turns.setdefault((version, view), threading.Lock()):
            if version == self.id:
                return self._first.get(view) or self._first_index(view)
            return self._cache.get((version, view)) or self._replayed(version, view)

    def findings(self, index: Index) -> dict[int, Finding]:
        """The default detector's, on a version's index of the training photos."""
        return detecting.findings(index, self.index(self.id), self._findings)

    def edits(self, version: str) -> tuple[str, list[Edit]]:
        """A later version's parent, and what leads from there."""
        if not self.folder.version(version).exists():
            raise NotFound(f"The file of version {version} is gone from the workspace.")
        parent, edits = load_edits(self.folder.version(version))
        return parent or self.id, edits

    def lineage(self, version: str) -> list[str]:
        """The version and its ancestors, back to the first."""
        line = [version]
        while line[-1] != self.id:
            if line[-1] not in self._parents:
                self._parents[line[-1]] = self.edits(line[-1])[0]
            line.append(self._parents[line[-1]])
        return line

    def add_version(self, version: str, parent: str, edits: Sequence[Edit], index: Index) -> None:
        save_edits(self.folder.version(version), None if parent == self.id else parent, edits)
        self._cache.put((version, TRAINING), index, self.index(self.id))

    def _replayed(self, version: str, view: View) -> Index:
        """By replaying edits on the nearest ancestor that is in memory."""
        first = self.index(self.id, view)
        ancestor, pending = self.edits(version)
        while (
            index := first if ancestor == self.id else self._cache.get((ancestor, view))
        ) is None:
            ancestor, edits = self.edits(ancestor)
            pending[:0] = edits
        for edit in pending:
            index = index.after(edit)
        self._cache.put((version, view), index, first)
        return index

    def _first_index(self, view: View) -> Index:
        saved = self.folder.index(view.split, view.cropped)
        root = RootIndex.load(saved) if saved.exists() else None
        index = Index.build(self.first_head, self.features(view), self.labels(view.split), root)
        if root is None:
            if view == TRAINING:  # made with the index, so a new model opens at once
                self._findings.unlink(missing_ok=True)
                detecting.findings(index, index, self._findings)
            index.root.save(saved)
        self._first[view] = index
        return index
