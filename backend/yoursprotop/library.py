"""The Python interface: the command line's use cases as calls, with no server."""

import io
import os
from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from pydantic import PositiveInt

from yoursprotop.concepts.bundle import Explanation, PhotoSource
from yoursprotop.concepts.postings import GALLERY_SIZE
from yoursprotop.engine import activations, exporting
from yoursprotop.engine.operations import Operations
from yoursprotop.labels import DEFAULT_DETECTOR, DEFAULT_METHOD, DetectorName, Labels, Method
from yoursprotop.schemas import resources
from yoursprotop.schemas.base import Body, Window
from yoursprotop.schemas.changes import AutoSplit, Change, Outcome, Seed, Split
from yoursprotop.schemas.checking import checked, model_name
from yoursprotop.schemas.predictions import Prediction
from yoursprotop.schemas.prototypes import Order, Patch, Prototype, Selection, Suggestion
from yoursprotop.schemas.scores import Metrics
from yoursprotop.service import label_records, local, versions
from yoursprotop.service.surroundings import (
    BACKBONE_VARIABLE,
    DEFAULT_WORKSPACE,
    WORKSPACE_VARIABLE,
    existing_workspace,
    open_workspace,
    require_new_file,
)
from yoursprotop.settings import BACKBONES, Quality
from yoursprotop.store.tables import OWNER
from yoursprotop.store.workspace import Workspace
from yoursprotop.terminal import note_skipped, progress

AnyPath = str | PathLike[str]
B = TypeVar("B", bound=Body)

SHEET_DPI = 220  # at which a patch is about as large as its picture


def fit(
    photos: AnyPath,
    name: str,
    *,
    workspace: AnyPath | None = None,
    quality: Quality = "quick",
    backbone: str | None = None,
    seed: int = 0,
) -> "Version":
    """Fit a model on a frozen backbone, and open its first version."""
    name, asked = model_name(name), _checked(_Arguments, quality=quality, seed=seed)
    backbone = backbone or os.environ.get(BACKBONE_VARIABLE) or BACKBONES[asked.quality]
    opened = open_workspace(_folder(workspace))
    with progress() as report:
        fitted = local.fit(opened, Path(photos).expanduser(), name, backbone, asked.seed, report)
    note_skipped(fitted.skipped)
    return Version(opened, local.open_version(opened, fitted.version))


def open_version(version: str, *, workspace: AnyPath | None = None) -> "Version":
    """A version by its id, or a model's first by the model's name."""
    opened = existing_workspace(_folder(workspace))
    return Version(opened, local.open_version(opened, version))


class Version:
    """One version of a model. It never changes: a split saves a new one, and returns that."""

    def __init__(self, workspace: Workspace, at: Operations, made: Outcome | None = None) -> None:
        self._workspace = workspace
        self._at = at
        self.id = at.version
        self.classes = at.classes
        self.outcome = made  # of the split that returned this version

    def __repr__(self) -> str:
        prototypes = len(self._at.head.listed)
        return f"<Version {self.id}: {len(self.classes)} classes, {prototypes} prototypes>"

    def history(self) -> list[resources.Version]:
        """The owner's versions of this model and the shared ones, oldest first."""
        return versions.history(self._workspace, OWNER, self._at.model.id)

    def prototypes(self, order: Order = "importance") -> list[Prototype]:
        """Those that count for some class, or that someone made or named."""
        everything = Window(limit=len(self._at.head.listed))
        selection = Selection(_checked(_Arguments, order=order).order)
        return self._at.prototypes(selection, everything).items

    def patches(self, prototype: int, limit: int = GALLERY_SIZE) -> list[Patch]:
        """Strongest first, one for each training photo."""
        first = Window(limit=_checked(_Arguments, limit=limit).limit)
        return self._at.gallery(prototype, first).items

    def gallery(self, prototype: int, *more: int, labels: Labels | None = None) -> Image.Image:
        """A row of patches for each prototype, with the labels A and B marked."""
        return _sheet(self._at, (prototype, *more), labels or {})

    def detect(self, detector: DetectorName = DEFAULT_DETECTOR) -> list[Suggestion]:
        """The prototypes that seem to mix two things, most inconsistent first."""
        return self._at.suggestions(_checked(_Arguments, detector=detector).detector).items

    def split(
        self, prototype: int, labels: Labels, *, method: Method = DEFAULT_METHOD, seed: int = 0
    ) -> "Version":
        """Split by `labels`, which map patch ids to "A", "B", "C"... or "other", and keep them."""
        change = _checked(Split, prototype=prototype, labels=labels, method=method, seed=seed)
        after = self._after(change)
        label_records.keep(self._workspace, self.id, change)
        return after

    def auto_split(
        self,
        count: int,
        *,
        method: Method = DEFAULT_METHOD,
        detector: DetectorName = DEFAULT_DETECTOR,
        seed: int = 0,
    ) -> "Version":
        """Split up to `count` of the most inconsistent prototypes as the detector suggests."""
        change = _checked(AutoSplit, count=count, method=method, detector=detector, seed=seed)
        return self._after(change)

    def evaluate(self) -> Metrics:
        """Accuracy on the test photos, and purity where the photos have part annotations."""
        return self._at.metrics()

    def predict(self, photo: PhotoSource) -> Prediction:
        """The class of a photo, and the evidence that adds up to its score."""
        return exporting.classifier(self._at).predict(photo)

    def explain(self, photo: PhotoSource) -> Explanation:
        """The prediction, and a picture of each piece of evidence beside its gallery."""
        return exporting.classifier(self._at).explain(photo)

    def activations(self) -> activations.Activations:
        """How strongly each prototype shows in each of the model's photos."""
        return activations.activations(self._at)

    def labels(self) -> dict[str, NDArray[Any]]:
        """Everyone's labels on any version of this model, as an array for each column."""
        rows = label_records.everyones(self._workspace, self._at)
        columns = label_records.Label.__annotations__.items()
        return {
            name: np.array([getattr(row, name) for row in rows], dtype=kind)
            for name, kind in columns
        }

    def export(self, file: AnyPath) -> None:
        """Save a bundle, which `yoursprotop.load` opens with no workspace."""
        self._at.export(_target(file))

    def export_activations(self, file: AnyPath) -> None:
        """Save `activations()` as CSV."""
        activations.save(self._at, _target(file))

    def export_labels(self, file: AnyPath) -> None:
        """Save `labels()` as CSV."""
        label_records.save(self._workspace, self._at, _target(file))

    def _after(self, change: Change) -> "Version":
        outcome = local.change(self._workspace, self._at, change)
        return Version(self._workspace, replace(self._at, version=outcome.version), outcome)


class _Arguments(Body):
    """Those that no request's schema checks."""

    order: Order = "id"
    detector: DetectorName = DEFAULT_DETECTOR
    quality: Quality = "quick"
    limit: PositiveInt = 1
    seed: Seed = 0


def _checked(kind: type[B], **arguments: object) -> B:
    return checked(kind, arguments)


def _folder(workspace: AnyPath | None) -> Path:
    return Path(workspace or os.environ.get(WORKSPACE_VARIABLE) or DEFAULT_WORKSPACE)


def _target(file: AnyPath) -> Path:
    path = Path(file).expanduser()
    require_new_file(path, force=True)
    return path


def _sheet(at: Operations, prototypes: Sequence[int], labels: Labels) -> Image.Image:
    from yoursprotop.experiments import runs, sheets  # matplotlib, which nothing else here needs

    run = runs.Run(at.version, at.model, at.model.catalog.seed)
    stage = runs.Stage(at.model, at.index, test=None)
    marked = {patch: label for patch, label in labels.items() if label in sheets.CONCEPT_COLOURS}
    lines = []
    for id in prototypes:
        one = at.prototype(id, patches=0)
        called = one.name or next((vote.name for vote in one.classes), "No class")
        lines.append([sheets.gallery(run, stage, called, id, marked)])
    drawn = io.BytesIO()
    sheets.sheet(f"Version {at.version}", [lines]).savefig(drawn, format="png", dpi=SHEET_DPI)
    return Image.open(drawn).convert("RGB")
