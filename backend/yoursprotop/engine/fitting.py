"""Photos in, a model's folder out: from nothing, or around a network that exists already."""

import shutil
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import torch
from torch import Tensor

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
from yoursprotop.training.quick import QuickFit, fit_head, with_parts_of_new_classes

Admitted = tuple[Catalog, dict[Split, list[Candidate]]]


class Build(ABC):
    """Fills a folder with a model, taking up whatever an interrupted build left there."""

    def __init__(
        self, collection: Collection, folder: ModelFolder, backbone: Backbone, seed: int
    ) -> None:
        self.extraction = Extraction(collection, backbone, folder)
        self._seed = seed

    def finish(self, report: Report) -> None:
        extraction = self.extraction
        found, skipped = candidates(
            extraction.everything(report), extraction.collection.classes, self._seed
        )
        report("Storing features", 0, 1)
        model = _store(extraction.folder, *self._admit(found, skipped), extraction.backbone)
        _complete(model, self._head_for(model, report), report)

    def _admit(self, found: list[Candidate], skipped: list[Skipped]) -> Admitted:
        """The model's photos with the features to store, from those just read with raw ones."""
        return admit(self._standardised(found), self.extraction.collection, skipped, self._seed)

    @abstractmethod
    def _head_for(self, model: StoredModel, report: Report) -> Head:
        """The first version's head, once the features are stored."""

    def _standardised(self, found: list[Candidate]) -> list[Candidate]:
        def features(one: Candidate) -> Tensor:
            return self.extraction.backbone.standardise(one.features())

        return [replace(one, features=partial(features, one)) for one in found]


class FirstFit(Build):
    """A new head on a frozen backbone."""

    def __init__(self, photos: Path, folder: ModelFolder, backbone: str, seed: int) -> None:
        super().__init__(read_collection(photos), folder, Backbone.pretrained(backbone), seed)

    def _admit(self, found: list[Candidate], skipped: list[Skipped]) -> Admitted:
        backbone = self.extraction.backbone
        training = admit(found, self.extraction.collection, skipped, self._seed)[1]["train"]
        means = (one.features()[0].float().mean(dim=0) for one in training)
        backbone.centre = sum(means, torch.zeros(backbone.spec.width)) / len(training)
        return super()._admit(found, skipped)

    def _head_for(self, model: StoredModel, report: Report) -> Head:
        return fitted_head(model, self._seed, report)


def fitted_head(model: StoredModel, seed: int, report: Report = quietly) -> Head:
    """A quick fit on a model's stored features, which fits with other seeds can share."""
    features, labels = model.features(TRAINING), model.labels("train")
    return fit_head(features, labels, len(model.catalog.classes), QuickFit(seed=seed), report)


class Adoption(Build):
    """Photos under a network that is trained already."""

    def __init__(
        self, collection: Collection, folder: ModelFolder, backbone: Backbone, head: Head, seed: int
    ) -> None:
        """The columns of the head's class weights are the collection's classes."""
        super().__init__(collection, folder, backbone, seed)
        self._head = head

    def _head_for(self, model: StoredModel, report: Report) -> Head:
        report("Checking the network", 0, 1)
        # A class with no readable training photo is not in the catalog.
        given = self.extraction.collection.classes
        head = self._head.for_classes([given.index(name) for name in model.catalog.classes])
        index = Index.build(head, model.features(TRAINING), model.labels("train"))
        index.root.save(model.folder.index("train", False))  # spares the model a second pass
        return self._reweighed(index)

    def _reweighed(self, index: Index) -> Head:
        """The index's head, with the class weights that the model starts with."""
        return pruned(index)


def unseen_voters(index: Index) -> list[int]:
    return [prototype for prototype in index.head.voting if not len(index.postings[prototype])]


def pruned(index: Index) -> Head:
    """A prototype that shows in no training photo has no gallery, so it may not vote."""
    unseen = torch.tensor(unseen_voters(index), dtype=torch.long)
    return replace(index.head, weights=index.head.weights.index_fill(0, unseen, 0))


class Extension(Build):
    """A model's photos and more, under one of its versions' prototypes."""

    def __init__(self, photos: Path, folder: ModelFolder, base: StoredModel, version: str) -> None:
        old, added = base.catalog, read_collection(photos, least_classes=1)
        classes = (*old.classes, *(name for name in added.classes if name not in old.classes))
        collection = replace(added, classes=classes, scored_on_crops=old.scored_on_crops)
        super().__init__(collection, folder, load_backbone(base.folder.backbone), old.seed)
        self._base = base
        self._version = version

    def _admit(self, found: list[Candidate], skipped: list[Skipped]) -> Admitted:
        stored = _stored_candidates(self._base)
        known = {one.entry.digest: one.entry.name for one in stored}
        new = []
        for one in found:
            if name := known.get(one.entry.digest):
                skipped.append(Skipped(one.entry.name, f"The model already has it, as {name}."))
            else:
                new.append(one)
        if not new:
            raise BadInput(f"There is no new photo to add. {skipped[0].photo}: {skipped[0].reason}")
        shutil.copytree(self._base.folder.photos, self.extraction.folder.photos, dirs_exist_ok=True)
        everything = [*stored, *self._standardised(new)]
        return admit(everything, self.extraction.collection, skipped, self._seed)

    def _head_for(self, model: StoredModel, report: Report) -> Head:
        report("Learning the new photos", 0, 1)
        head, classes = self._base.index(self._version).head, len(model.catalog.classes)
        features, labels = model.features(TRAINING), model.labels("train")
        known = head.weights.shape[1]
        if classes > known and self.extraction.backbone.spec.standardised:
            settings = QuickFit(seed=self._seed)
            head = with_parts_of_new_classes(head, features, labels, classes, settings)
        # A PIP-Net's prototypes are its network's channels, so its new classes choose among those.
        return with_classes(Index.build(head, features, labels), classes).head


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
    for split in SPLITS:
        views = range(2 if catalog.scored_on_crops and split != "train" else 1)
        folder.features(split).unlink(missing_ok=True)
        for cropped in (False, True):
            folder.index(split, cropped).unlink(missing_ok=True)
        if some := kept[split]:
            shape = (len(views) * len(some), backbone.spec.grid**2, backbone.spec.width)
            rows = (_in_half_precision(one, view) for view in views for one in some)
            write_features(folder.features(split), shape, rows)
    save_backbone(folder.backbone, backbone)
    catalog.save(folder.catalog)
    return StoredModel("", folder)


def _in_half_precision(photo: Candidate, view: int) -> Tensor:
    # Standardised features always fit. A PIP-Net's have whatever size its training gave them.
    features = photo.features()[view].half()
    if not features.isfinite().all():
        raise BadInput(
            f"The network's features for {photo.entry.name} are undefined or pass "
            f"{torch.finfo(torch.half).max:,.0f}, the most that can be stored. Its training "
            "has probably diverged."
        )
    return features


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
