"""Everything that can be asked of a version, and the models that one process keeps open."""

import threading

from cachetools import LRUCache

from yoursprotop.data.folder import Shelf
from yoursprotop.engine import (
    browsing,
    changing,
    comparing,
    exporting,
    labeling,
    predicting,
    scoring,
    studying,
    warming,
)
from yoursprotop.engine.snapshot import Snapshot
from yoursprotop.engine.stored import IndexCache, StoredModel
from yoursprotop.links import PictureLinks
from yoursprotop.progress import Report, quietly
from yoursprotop.schemas.changes import VersionRef

OPEN_MODELS = 4


class Operations(Snapshot):
    """Arguments and results are plain schemas, so each call can cross to a Ray worker."""

    prototypes = browsing.prototypes
    prototype = browsing.prototype
    gallery = browsing.gallery
    patch_in_photo = browsing.patch_in_photo
    duplicates = browsing.duplicates
    suggestions = browsing.suggestions
    worksheet = labeling.worksheet
    preview = labeling.preview
    check = changing.check
    apply = changing.apply
    compare = comparing.compare
    metrics = scoring.metrics
    class_summaries = scoring.classes
    predict = predicting.predict
    mistakes = predicting.mistakes
    held_out_photo = predicting.held_out_photo
    export = exporting.export
    materials = studying.materials
    trial = studying.trial
    replay = studying.replay
    annotations = studying.annotations
    warm = warming.warm


class Engine:
    def __init__(self, shelf: Shelf, links: PictureLinks) -> None:
        self._shelf = shelf
        self._links = links
        self._indexes = IndexCache()
        self._models: LRUCache[str, StoredModel] = LRUCache(OPEN_MODELS)
        self._lock = threading.Lock()

    def at(self, ref: VersionRef, report: Report = quietly) -> Operations:
        with self._lock:
            if ref.model not in self._models:
                folder = self._shelf.model(ref.model)
                self._models[ref.model] = StoredModel(ref.model, folder, self._indexes)
            model = self._models[ref.model]
        return Operations(model, ref.version, self._links, report)

    def close(self) -> None:
        """Let go of every file, since a deleted one keeps its disk space while it is mapped."""
        with self._lock:
            self._models.clear()
            self._indexes = IndexCache()
