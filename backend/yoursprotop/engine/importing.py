"""A model from a network that was trained elsewhere: a PIP-Net checkpoint, or a bundle."""

import random
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

import torch
from scipy.stats import binomtest
from torch import Tensor

from yoursprotop.concepts import bundle
from yoursprotop.concepts.editing import with_classes
from yoursprotop.concepts.index import Index
from yoursprotop.data.collection import Collection, Photo, Skipped
from yoursprotop.data.folder import ModelFolder
from yoursprotop.data.layouts import read_collection
from yoursprotop.data.listing import name_within
from yoursprotop.data.pictures import open_upright
from yoursprotop.engine.fitting import Admitted, Adoption, pruned, unseen_voters
from yoursprotop.engine.scoring import accuracy
from yoursprotop.errors import BadInput
from yoursprotop.net.backbone import Backbone
from yoursprotop.net.checkpoints import Checkpoint, looks_untrained, read_checkpoint, recorded_grid
from yoursprotop.net.device import best_device
from yoursprotop.net.head import Head, decide
from yoursprotop.progress import Report
from yoursprotop.training.intake import Candidate

Tell = Callable[[str], None]  # says something that the user should know

TRIAL_PHOTOS = 48
TRIAL_SIGNIFICANCE = 0.001
TRIAL_ACCURACY = 2 / 3  # or guessing on one grid would beat abstaining on the other
# A trained PIP-Net gets nearly all of its own training photos right.
TRAINED_ACCURACY = 0.8


@dataclass(frozen=True)
class ImportSettings:
    grid: int | None = None
    refit: bool = False  # drop the file's class layer, and fit one to the photos
    prune: bool = False  # as the original does after it has saved its last checkpoint
    seed: int = 0


def import_file(
    file: Path,
    photos: Path,
    folder: ModelFolder,
    settings: ImportSettings,
    report: Report,
    tell: Tell,
) -> None:
    report("Checking the file", 0, 1)
    collection = read_collection(photos)
    if bundle.is_safetensors(file):
        loaded = bundle.load(file)
        backbone, head = loaded.backbone, loaded.head
        _require_grid(settings.grid, [backbone.spec.grid], file)
        classes = original_order(collection) if settings.refit else loaded.classes
        _require_same_classes(classes, original_order(collection), file)
    else:
        checkpoint = read_checkpoint(file)
        head, classes = checkpoint.head, original_order(collection)
        _require_grid(settings.grid, checkpoint.grids, file)
        if not settings.refit:
            _require_class_count(head, classes, file)
        grid = settings.grid or _work_out_grid(checkpoint, file, collection, report, tell)
        backbone = checkpoint.backbone(grid)

    if settings.refit:
        head = replace(head, class_biases=None).for_classes([None] * len(classes))
    elif looks_untrained(head):
        tell(
            "The class layer looks untrained, as in net_pretrained, so it will only guess. "
            "Import with --refit to fit it to the photos."
        )
    if any(photo.split is None for photo in collection.photos):
        tell(
            "The photos have no test split, so one is drawn from them. If the network was trained "
            "on all of them, `evaluate` overstates its accuracy."
        )
    # Classes with only test photos come last, and are dropped with those photos.
    ordered = replace(collection, classes=tuple(dict.fromkeys([*classes, *collection.classes])))
    _Import(ordered, folder, backbone, head, settings, tell).finish(report)


def original_order(collection: Collection) -> tuple[str, ...]:
    """The classes that have training photos, as PIP-Net numbers them: by their folders' names."""
    examples = {photo.label: photo for photo in _training_photos(collection)}
    return tuple(sorted(examples, key=lambda name: _folder(examples[name], collection.layout)))


def _folder(photo: Photo, layout: str) -> str:
    """What the photo's class folder is called when the original reads this collection."""
    if layout == "cub":
        return photo.path.parent.name
    if layout in ("cars", "pets"):
        # An underscore sorts after the capitals and a space before: Audi_TTS, then Audi_TT_RS.
        return photo.label.replace("/", "").replace(" ", "_")
    # The label is the folder's name with its accents composed, which can move it.
    named = (up.name for up in photo.path.parents if name_within(up.parent, up) == photo.label)
    return next(named, photo.label)


def _training_photos(collection: Collection) -> list[Photo]:
    return [photo for photo in collection.photos if photo.split in (None, "train")]


class _Import(Adoption):
    def __init__(
        self,
        collection: Collection,
        folder: ModelFolder,
        backbone: Backbone,
        head: Head,
        settings: ImportSettings,
        tell: Tell,
    ) -> None:
        super().__init__(collection, folder, backbone, head, settings.seed)
        self._settings = settings
        self._tell = tell

    def _admit(self, found: list[Candidate], skipped: list[Skipped]) -> Admitted:
        catalog, kept = super()._admit(found, skipped)
        needed = self.extraction.collection.classes[: self._head.weights.shape[1]]
        lost = [name for name in needed if name not in catalog.classes]
        if lost and not self._settings.refit:
            raise BadInput(
                f"Each of the network's classes needs a readable training photo, and there is "
                f"none of {_some(lost)}."
            )
        return catalog, kept

    def _reweighed(self, index: Index) -> Head:
        head = index.head
        if self._settings.refit:
            classless = replace(index, head=head.for_classes([]))
            return with_classes(classless, head.weights.shape[1]).head

        if (right := accuracy(index)) < TRAINED_ACCURACY and not looks_untrained(head):
            self._tell(
                f"The network gets only {right:.0%} of the training photos right. If it was "
                "trained on them, check the grid, and that the class folders sort as they did then."
            )
        if unseen := unseen_voters(index):
            kept = "They are kept, so that every score is the file's; --prune drops them."
            fate = "They lose their class weights." if self._settings.prune else kept
            self._tell(f"Prototypes that vote but show in no training photo: {len(unseen)}. {fate}")
        return pruned(index) if self._settings.prune else head


def _require_grid(grid: int | None, possible: Sequence[int], file: Path) -> None:
    if grid is not None and grid not in possible:
        raise BadInput(
            f"The network in {file} has a grid of {' or '.join(map(str, possible))}, not {grid}."
        )


def _require_class_count(head: Head, classes: Sequence[str], file: Path) -> None:
    if head.weights.shape[1] != len(classes):
        raise BadInput(
            f"{file} has {head.weights.shape[1]} classes, but the training photos have "
            f"{len(classes)}. Give the photos that it was trained on, or pass --refit to fit a "
            "new class layer to these."
        )


def _require_same_classes(wanted: Sequence[str], found: Sequence[str], file: Path) -> None:
    differences = {
        "The photos lack": [name for name in wanted if name not in found],
        "The bundle lacks": [name for name in found if name not in wanted],
    }
    if faults := [f"{fault} {_some(names)}." for fault, names in differences.items() if names]:
        raise BadInput(
            f"The {len(wanted)} classes of {file} are not the {len(found)} of the training "
            f"photos. {' '.join(faults)}"
        )


def _some(names: Sequence[str]) -> str:
    return ", ".join(map(repr, names[:3])) + (f" and {len(names) - 3} more" if names[3:] else "")


def _work_out_grid(
    checkpoint: Checkpoint, file: Path, collection: Collection, report: Report, tell: Tell
) -> int:
    if len(checkpoint.grids) == 1:
        return checkpoint.grids[0]
    if grid := recorded_grid(file):
        tell(f"The grid is {grid}, by the run's metadata/args.txt.")
        return grid
    head, outcome = checkpoint.head, ""
    if head.weights.shape[1] == len(original_order(collection)) and not looks_untrained(head):
        right = _trial(checkpoint, collection, report)
        counts = " and ".join(f"{int(some.sum())} on {grid}" for grid, some in right.items())
        outcome = f" Of {len(right[checkpoint.grids[0]])} training photos it gets {counts} right."
        if grid := clear_winner(right):
            tell(f"The grid is {grid}, by the photos.{outcome}")
            return grid
    raise BadInput(
        f"{file} does not say which grid it was trained on, and the photos cannot tell.{outcome} "
        "Pass --grid 26 for convnext_tiny_26, the original's default, or --grid 13 for "
        "convnext_tiny_13."
    )


def _trial(checkpoint: Checkpoint, collection: Collection, report: Report) -> dict[int, Tensor]:
    """For each grid, which of a sample of the training photos the network gets right."""
    classes, sample = original_order(collection), _even_sample(_training_photos(collection))
    backbones = {grid: checkpoint.backbone(grid).to(best_device()) for grid in checkpoint.grids}
    right: dict[int, list[bool]] = {grid: [] for grid in backbones}
    for done, photo in enumerate(sample):
        report("Trying both grids", done, len(sample))
        with suppress(BadInput, OSError):  # the import itself reports unreadable photos
            picture = open_upright(photo.path.read_bytes())
            for grid, backbone in backbones.items():
                answer = decide(checkpoint.head.scores(backbone.see(picture)))
                right[grid].append(int(answer) == classes.index(photo.label))
    return {grid: torch.tensor(some, dtype=torch.bool) for grid, some in right.items()}


def _even_sample(photos: list[Photo]) -> list[Photo]:
    """The classes take turns, so that always naming the commonest does not look like skill."""
    turns: defaultdict[str, count[int]] = defaultdict(count)
    shuffled = random.Random(0).sample(photos, len(photos))
    return sorted(shuffled, key=lambda photo: next(turns[photo.label]))[:TRIAL_PHOTOS]


def clear_winner(right: dict[int, Tensor]) -> int | None:
    """The one of two grids that gets most photos right, and is the better by a sign test.

    A network can do well on a grid that it was not trained on, but hardly much better.
    """
    worse, better = sorted(right, key=lambda grid: int(right[grid].sum()))
    differing = right[worse] != right[better]
    if not differing.any() or right[better].float().mean() < TRIAL_ACCURACY:
        return None
    test = binomtest(int(right[better][differing].sum()), int(differing.sum()), 0.5, "greater")
    return better if test.pvalue < TRIAL_SIGNIFICANCE else None
