"""Photos in, a model's folder out: from nothing, or on top of another model's version."""

import shutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import torch
from torch import Tensor

from yoursprotop.concepts.editing import reweigh
from yoursprotop.concepts.index import Index
from yoursprotop.data.catalog import Catalog
from yoursprotop.data.collection import Skipped, Split
from yoursprotop.data.folder import ModelFolder
from yoursprotop.data.layouts import read_collection
from yoursprotop.engine.stored import TRAINING, StoredModel
from yoursprotop.errors import BadInput
from yoursprotop.net.backbone import Backbone, standardise
from yoursprotop.net.edits import Edit
from yoursprotop.net.features import open_features, write_features
from yoursprotop.net.formats import load_backbone, save_backbone, save_head
from yoursprotop.progress import Report
from yoursprotop.training.extraction import extract
from yoursprotop.training.intake import SPLITS, Candidate, admit, candidates
from yoursprotop.training.quick import QuickFit, fit_head


def fit(photos: Path, folder: ModelFolder, backbone_source: str, seed: int, report: Report) -> None:
    """Fill `folder` with a new model, taking up whatever an interrupted fit left there."""
    collection = read_collection(photos)
    report("Loading the backbone", 0, 1)
    backbone = Backbone.pretrained(backbone_source)
    found, skipped = candidates(
        extract(collection, backbone, folder, report), collection.classes, seed
    )
    catalog, kept = admit(found, collection, skipped, seed)

    report("Storing features", 0, 1)
    means = (one.features()[0].float().mean(dim=0) for one in kept["train"])
    backbone.centre = sum(means, torch.zeros(backbone.spec.width)) / len(kept["train"])
    kept = {split: [_standardised(one, backbone) for one in some] for split, some in kept.items()}
    model = _store(folder, catalog, kept, backbone)

    # Where there are crops, the head learns from both views, as it is asked about both.
    features = open_features(folder.features("train"))
    labels = model.labels("train").repeat(2 if catalog.scored_on_crops else 1)
    head = fit_head(features, labels, len(catalog.classes), QuickFit(seed=seed), report)
    save_head(folder.head, head)
    _finish(model, report)


def extend(
    photos: Path, folder: ModelFolder, base: StoredModel, version: str, report: Report
) -> None:
    """Fill `folder` with the base's photos and the new ones, under the version's prototypes."""
    old = base.catalog
    added = read_collection(photos, least_classes=1)
    classes = (*old.classes, *(name for name in added.classes if name not in old.classes))
    collection = replace(added, classes=classes, scored_on_crops=old.scored_on_crops)
    backbone = load_backbone(base.folder.backbone)

    known = {entry.digest: entry.name for some in old.photos.values() for entry in some}
    new, skipped = candidates(extract(collection, backbone, folder, report), classes, old.seed)
    skipped += (
        Skipped(one.entry.name, f"The model already has it, as {known[one.entry.digest]}.")
        for one in new
        if one.entry.digest in known
    )
    new = [_standardised(one, backbone) for one in new if one.entry.digest not in known]
    if not new:
        raise BadInput(f"There is no new photo to add. {skipped[0].photo}: {skipped[0].reason}")
    catalog, kept = admit([*_stored_candidates(base), *new], collection, skipped, old.seed)

    report("Storing features", 0, 1)
    shutil.copytree(base.folder.photos, folder.photos, dirs_exist_ok=True)
    model = _store(folder, catalog, kept, backbone)

    report("Refitting class weights", 0, 1)
    head = base.index(version).head
    more = len(catalog.classes) - len(old.classes)
    head = replace(head, weights=torch.nn.functional.pad(head.weights, (0, more)))
    index = Index.build(head, model.features(TRAINING), model.labels("train"))
    voters = sorted(head.leaves - head.removed)
    _, index = reweigh(index, Edit(), voters, list(range(len(catalog.classes))))
    save_head(folder.head, index.head)
    _finish(model, report)


def _standardised(candidate: Candidate, backbone: Backbone) -> Candidate:
    return replace(candidate, features=lambda: standardise(candidate.features(), backbone.centre))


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


def _finish(model: StoredModel, report: Report) -> None:
    for done, view in enumerate(model.views):
        report("Indexing", done, len(model.views))
        model.index(model.id, view)
    used = {entry.digest for some in model.catalog.photos.values() for entry in some}
    for picture in model.folder.photos.iterdir():
        if picture.stem not in used:
            picture.unlink()
    shutil.rmtree(model.folder.shards)
    report("Indexing", len(model.views), len(model.views))
