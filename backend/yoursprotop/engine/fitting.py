"""Photos in, a model's folder out: from nothing, or on top of another model's version."""

import shutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional

from yoursprotop.concepts.editing import with_classes
from yoursprotop.concepts.index import Index
from yoursprotop.data.catalog import Catalog
from yoursprotop.data.collection import Collection, Skipped, Split
from yoursprotop.data.folder import ModelFolder
from yoursprotop.data.layouts import read_collection
from yoursprotop.engine.stored import TRAINING, StoredModel
from yoursprotop.errors import BadInput
from yoursprotop.net.backbone import Backbone
from yoursprotop.net.features import open_features, write_features
from yoursprotop.net.formats import load_backbone, save_backbone, save_head
from yoursprotop.net.head import Head
from yoursprotop.progress import Report, quietly
from yoursprotop.training.extraction import Extraction
from yoursprotop.training.intake import SPLITS, Candidate, admit, candidates
from yoursprotop.training.quick import QuickFit, fit_head


class FirstFit:
    """Fills a folder with a new model, taking up whatever an interrupted fit left there."""

    def __init__(self, photos: Path, folder: ModelFolder, backbone: str, seed: int) -> None:
        self.extraction = Extraction(read_collection(photos), Backbone.pretrained(backbone), folder)
        self._seed = seed

    def finish(self, report: Report) -> None:
        collection, backbone = self.extraction.collection, self.extraction.backbone
        found, skipped = candidates(
            self.extraction.everything(report), collection.classes, self._seed
        )
        catalog, kept = admit(found, collection, skipped, self._seed)

        report("Storing features", 0, 1)
        means = (one.features()[0].float().mean(dim=0) for one in kept["train"])
        backbone.centre = sum(means, torch.zeros(backbone.spec.width)) / len(kept["train"])
        kept = {
            split: [_standardised(one, backbone) for one in some] for split, some in kept.items()
        }
        model = _store(self.extraction.folder, catalog, kept, backbone)
        _complete(model, fitted_head(model, self._seed, report), report)


def fitted_head(model: StoredModel, seed: int, report: Report = quietly) -> Head:
    """A quick fit on a model's stored features, which fits with other seeds can share."""
    # Where there are crops, the head learns from both views, as it is asked about both.
    features = open_features(model.folder.features("train"))
    labels = model.labels("train").repeat(2 if model.catalog.scored_on_crops else 1)
    return fit_head(features, labels, len(model.catalog.classes), QuickFit(seed=seed), report)


class Adoption:
    """Fills a folder with photos under a network that is trained already."""

    def __init__(
        self, collection: Collection, folder: ModelFolder, backbone: Backbone, head: Head, seed: int
    ) -> None:
        """The columns of the head's class weights are the collection's classes."""
        self.extraction = Extraction(collection, backbone, folder)
        self._head = head
        self._seed = seed

    def finish(self, report: Report) -> None:
        collection, backbone = self.extraction.collection, self.extraction.backbone
        found, skipped = candidates(
            self.extraction.everything(report), collection.classes, self._seed
        )
        found = [_standardised(one, backbone) for one in found]
        catalog, kept = admit(found, collection, skipped, self._seed)
        report("Storing features", 0, 1)
        _complete(_store(self.extraction.folder, catalog, kept, backbone), self._head, report)


class Extension:
    """Fills a folder with a model's photos and more, under one of its versions' prototypes."""

    def __init__(self, photos: Path, folder: ModelFolder, base: StoredModel, version: str) -> None:
        old, added = base.catalog, read_collection(photos, least_classes=1)
        classes = (*old.classes, *(name for name in added.classes if name not in old.classes))
        collection = replace(added, classes=classes, scored_on_crops=old.scored_on_crops)
        self.extraction = Extraction(collection, load_backbone(base.folder.backbone), folder)
        self._base = base
        self._version = version

    def finish(self, report: Report) -> None:
        old, folder = self._base.catalog, self.extraction.folder
        new, skipped = self._new_photos(report)
        everything = [*_stored_candidates(self._base), *new]
        catalog, kept = admit(everything, self.extraction.collection, skipped, old.seed)

        report("Storing features", 0, 1)
        shutil.copytree(self._base.folder.photos, folder.photos, dirs_exist_ok=True)
        model = _store(folder, catalog, kept, self.extraction.backbone)

        report("Refitting class weights", 0, 1)
        head, classes = self._base.index(self._version).head, len(catalog.classes)
        head = replace(head, weights=functional.pad(head.weights, (0, classes - len(old.classes))))
        index = Index.build(head, model.features(TRAINING), model.labels("train"))
        _complete(model, with_classes(index, len(old.classes)).head, report)

    def _new_photos(self, report: Report) -> tuple[list[Candidate], list[Skipped]]:
        old, classes = self._base.catalog, self.extraction.collection.classes
        known = {entry.digest: entry.name for some in old.photos.values() for entry in some}
        found, skipped = candidates(self.extraction.everything(report), classes, old.seed)
        new = []
        for one in found:
            if name := known.get(one.entry.digest):
                skipped.append(Skipped(one.entry.name, f"The model already has it, as {name}."))
            else:
                new.append(_standardised(one, self.extraction.backbone))
        if not new:
            raise BadInput(f"There is no new photo to add. {skipped[0].photo}: {skipped[0].reason}")
        return new, skipped


def _standardised(candidate: Candidate, backbone: Backbone) -> Candidate:
    return replace(candidate, features=lambda: backbone.standardise(candidate.features()))


def _stored_candidates(model: StoredModel) -> list[Candidate]:
    def views_of(features: Tensor, row: int, photos: int) -> Callable[[], Tensor]:
        return partial(features.__getitem__, slice(row, None, photos))

    found: list[Candidate] = []
    for split, entries in model.catalog.photos.items():
        if entries:
            features = open_features(model.folder.features(split))
            each = (views_of(features, row, len(entries)) for row in range(len(entries)))
            found += (Candidate(entry, split, next(each)) for entry in entries)
    return found


def _store(
    folder: ModelFolder,
    catalog: Catalog,
    kept: Mapping[Split, Sequence[Candidate]],
    backbone: Backbone,
) -> StoredModel:
    views = range(2 if catalog.scored_on_crops else 1)
    for split in SPLITS:
        folder.features(split).unlink(missing_ok=True)
        for cropped in (False, True):
            folder.index(split, cropped).unlink(missing_ok=True)
        if some := kept[split]:
            shape = (len(views) * len(some), backbone.spec.grid**2, backbone.spec.width)
            rows = (one.features()[view] for view in views for one in some)
            write_features(folder.features(split), shape, rows)
    save_backbone(folder.backbone, backbone)
    catalog.save(folder.catalog)
    return StoredModel("", folder)


def _complete(model: StoredModel, head: Head, report: Report) -> None:
    save_head(model.folder.head, head)
    for done, view in enumerate(model.views):
        report("Indexing", done, len(model.views))
        model.index(model.id, view)
    used = {entry.digest for some in model.catalog.photos.values() for entry in some}
    for picture in model.folder.photos.iterdir():
        if picture.stem not in used:
            picture.unlink()
    shutil.rmtree(model.folder.shards)
    report("Indexing", len(model.views), len(model.views))
