"""A model on disk, and the index of any of its versions."""

import threading
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import torch
from cachetools import LRUCache
from numpy.typing import NDArray
from PIL import Image
from torch import Tensor

from yoursprotop.concepts.index import Index
from yoursprotop.concepts.root_index import RootIndex
from yoursprotop.data.collection import Split
from yoursprotop.data.folder import ModelFolder
from yoursprotop.errors import NotFound
from yoursprotop.net.backbone import Backbone
from yoursprotop.net.device import best_device
from yoursprotop.net.edits import Edit
from yoursprotop.net.features import open_features
from yoursprotop.net.formats import load_backbone, load_edits, load_head, save_edits
from yoursprotop.net.head import Head, Siblings

CACHE_BYTES = 512 * 2**20
LIGHT_INDEX_BYTES = 2**20


@dataclass(frozen=True)
class View:
    """One way of showing one split's photos to the network."""

    split: Split
    cropped: bool = False


TRAINING = View("train")


class IndexCache:
    """Recent indexes, bounded by the memory that each adds to its parent's."""

    def __init__(self) -> None:
        self._entries: LRUCache[Hashable, tuple[Index, int]] = LRUCache(
            CACHE_BYTES, getsizeof=lambda entry: entry[1]
        )
        self._lock = threading.Lock()

    def get(self, key: Hashable) -> Index | None:
        with self._lock:
            return self._entries[key][0] if key in self._entries else None

    def put(self, key: Hashable, index: Index, own_root: bool) -> None:
        root = 2 * sum(tensor.nbytes for tensor in vars(index.root).values()) if own_root else 0
        size = LIGHT_INDEX_BYTES + index.head.weights.nbytes + root
        with self._lock:
            self._entries[key] = index, min(size, CACHE_BYTES // 4)


class StoredModel:
    def __init__(self, id: str, folder: ModelFolder, cache: IndexCache | None = None) -> None:
        if not folder.catalog.exists():
            raise NotFound(f"The files of model {id} are gone from the workspace.")
        self.id = id
        self.folder = folder
        self.catalog = folder.read_catalog()
        self._cache = cache or IndexCache()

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
        """From the cache, or by replaying edits on the nearest ancestor that is there."""
        pending: list[Edit] = []
        ancestor = version
        while (index := self._cache.get((ancestor, view))) is None:
            if ancestor == self.id:
                index = self._first_index(view)
                break
            ancestor, edits = self.edits(ancestor)
            pending[:0] = edits
        if ancestor != version:
            for edit in pending:
                index = index.after(edit)
            self._remember(version, view, index, pending)
        return index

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
            line.append(self.edits(line[-1])[0])
        return line

    def add_version(self, version: str, parent: str, edits: Sequence[Edit], index: Index) -> None:
        save_edits(self.folder.version(version), None if parent == self.id else parent, edits)
        self._remember(version, TRAINING, index, edits)

    def _remember(self, version: str, view: View, index: Index, edits: Sequence[Edit]) -> None:
        own_root = any(isinstance(edit.growth, Siblings) for edit in edits)
        self._cache.put((version, view), index, own_root)

    def _first_index(self, view: View) -> Index:
        saved = self.folder.index(view.split, view.cropped)
        root = RootIndex.load(saved) if saved.exists() else None
        index = Index.build(self.first_head, self.features(view), self.labels(view.split), root)
        if root is None:
            index.root.save(saved)
        self._cache.put((self.id, view), index, own_root=True)
        return index
