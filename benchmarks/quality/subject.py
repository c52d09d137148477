"""A model's photos narrowed to the part that settings were chosen on, or to the rest."""

import copy
from dataclasses import dataclass
from typing import Literal

import torch
from torch import Tensor

from yoursprotop.concepts.index import Index
from yoursprotop.data.collection import Split
from yoursprotop.engine.stored import StoredModel, View
from yoursprotop.experiments.runs import Stage
from yoursprotop.training.quick import QuickFit, fit_head

Part = Literal["tuning", "held-out", "all"]
VALIDATION_EVERY = 3


@dataclass(frozen=True)
class Subject:
    model: StoredModel  # whose catalog lists just the training photos below
    train: tuple[Tensor, Tensor]  # features and labels
    test: tuple[Tensor, Tensor]

    def fitted(self, seed: int) -> Stage:
        """A trained or imported PIP-Net keeps its own head."""
        head = self.model.first_head
        if self.model.backbone.spec.standardised:
            head = fit_head(*self.train, len(self.model.catalog.classes), QuickFit(seed=seed))
        return Stage(self.model, Index.build(head, *self.train), Index.build(head, *self.test))


def narrowed(model: StoredModel, part: Part) -> Subject:
    """`tuning` is the first half of the classes, scored on every third training photo."""
    catalog, half = model.catalog, len(model.catalog.classes) // 2
    everything = range(len(catalog.classes))
    classes = {"tuning": everything[:half], "held-out": everything[half:], "all": everything}[part]

    def rows_of(split: Split) -> list[int]:
        return [row for row, entry in enumerate(catalog.photos[split]) if entry.label in classes]

    def examples(view: View, rows: list[int]) -> tuple[Tensor, Tensor]:
        chosen = torch.tensor(rows)
        return model.features(view)[chosen], model.labels(view.split)[chosen] - classes.start

    rows = rows_of("train")
    if part == "tuning":
        test = examples(View("train"), rows[::VALIDATION_EVERY])
        del rows[::VALIDATION_EVERY]
    else:
        test = examples(View("test", catalog.scored_on_crops), rows_of("test"))
    smaller = copy.copy(model)
    smaller.catalog = catalog.model_copy(
        update={
            "classes": tuple(catalog.classes[label] for label in classes),
            "photos": {"train": tuple(catalog.photos["train"][row] for row in rows)},
        }
    )
    return Subject(smaller, examples(View("train"), rows), test)
