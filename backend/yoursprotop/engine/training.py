"""Photos in, a model's folder out, by PIP-Net's full training."""

from pathlib import Path

from yoursprotop.data.collection import Box, Photo
from yoursprotop.data.folder import ModelFolder
from yoursprotop.data.layouts import read_collection
from yoursprotop.engine.fitting import Adoption
from yoursprotop.net.backbone import Backbone
from yoursprotop.progress import Report
from yoursprotop.schemas.training import TrainingOptions
from yoursprotop.training.extraction import Reading, survey
from yoursprotop.training.intake import settle
from yoursprotop.training.pipnet.loading import Example
from yoursprotop.training.pipnet.network import stages
from yoursprotop.training.pipnet.recipe import recipe_for
from yoursprotop.training.pipnet.records import History, TrainingFiles
from yoursprotop.training.pipnet.run import OnEpoch, train


def train_model(
    photos: Path,
    folder: ModelFolder,
    source: str,
    options: TrainingOptions,
    seed: int,
    report: Report,
    on_epoch: OnEpoch = lambda epoch: None,
) -> None:
    """Fills a folder with a new model, taking up whatever an interrupted run left there."""
    found = read_collection(photos)
    report("Loading the backbone", 0, 1)
    backbone = Backbone.pipnet(source, fine=options.grid == "fine", pretrained=True)
    stages(backbone)  # refuses another kind of network before any photo is read

    readings = survey(found, folder, report)
    collection = settle(found, readings, seed)
    read = {photo.name: reading for photo, reading in zip(found.photos, readings, strict=True)}
    examples = [
        Example(
            folder.photo(read[photo.name].digest),
            collection.classes.index(photo.label),
            _box(photo, read[photo.name]) if collection.scored_on_crops else None,
        )
        for photo in collection.photos
        if photo.split == "train"
    ]

    recipe = recipe_for(options, collection.layout, len(examples), seed)
    files, classes = TrainingFiles(folder), len(collection.classes)
    head, epochs = train(backbone, examples, classes, recipe, files.checkpoints, report, on_epoch)
    Adoption(collection, folder, backbone, head, seed).finish(report)
    files.save(History(backbone=backbone.spec.architecture, recipe=recipe, epochs=epochs))


def _box(photo: Photo, reading: Reading) -> Box | None:
    if photo.box is None:
        return None
    (left, top, right, bottom), (width, height) = photo.box, reading.size
    return left / width, top / height, right / width, bottom / height
