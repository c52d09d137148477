"""The models that an experiment averages over, and how each is split and scored."""

import hashlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from yoursprotop.concepts import splitting
from yoursprotop.concepts.cliques import Detector, detect
from yoursprotop.concepts.detection import Finding
from yoursprotop.concepts.index import Index
from yoursprotop.data.catalog import Catalog
from yoursprotop.data.collection import Split
from yoursprotop.data.folder import ModelFolder
from yoursprotop.engine import scoring
from yoursprotop.engine.fitting import fitted_head
from yoursprotop.engine.stored import StoredModel, View
from yoursprotop.errors import BadInput
from yoursprotop.experiments import part_labels
from yoursprotop.experiments.reports import Number, mean
from yoursprotop.labels import Method
from yoursprotop.net.backbone import BackboneSpec
from yoursprotop.net.formats import save_head
from yoursprotop.net.tensors import load_description
from yoursprotop.progress import Report, quietly
from yoursprotop.training.quick import QuickFit

METHODS: tuple[Method, ...] = ("paper", "nested")


@dataclass(frozen=True)
class Stage(scoring.Indexed):
    """A model after some splits, none of which is saved."""

    test: Index | None
    parents: tuple[int, ...] = ()
    children: tuple[tuple[int, ...], ...] = ()  # of each parent: concept A's, then B's
    unconverged: int = 0

    @property
    def accuracy(self) -> Number:
        return scoring.accuracy(self.test) if self.test else None

    @property
    def offspring(self) -> list[int]:
        return [child for pair in self.children for child in pair]

    def purity(self, prototypes: Iterable[int]) -> tuple[Number, Number]:
        """Of the best part, and of the commonest."""
        found = scoring.point_purities(self, prototypes)
        return mean(one.best_part for one in found), mean(one.commonest_part for one in found)

    def pattern_purity(self, prototypes: Iterable[int]) -> Number:
        return mean(scoring.pattern_purities(self, prototypes))

    def gallery_size(self, prototypes: Iterable[int]) -> Number:
        """A gallery that shrinks looks purer, so this belongs beside every purity."""
        return mean(len(self.index.postings[one].gallery) for one in prototypes)

    def flagged(self) -> list[Finding]:
        """By the paper's Algorithm 1, most inconsistent first."""
        return self.splittable(detect(self.index, Detector()).findings)

    def mixed_by_parts(self) -> list[Finding]:
        """By the part maps, lowest pattern purity first."""
        galleries = {one: scoring.patterns(self, one) for one in self.index.head.voting}
        return self.splittable(part_labels.mixed(galleries))

    def splittable(self, findings: Iterable[Finding]) -> list[Finding]:
        """Those that either method can take, so that both split the same prototypes."""
        return [one for one in findings if splitting.can_split(self.index, one.prototype, "paper")]

    def split(self, findings: Sequence[Finding], method: Method, seed: int) -> Iterator[Self]:
        """The stage after each split."""
        stage, settings = self, splitting.SplitSettings(method, seed)
        for done in splitting.split_automatically(self.index, findings, len(findings), settings):
            stage = replace(
                stage,
                index=done.index,
                test=stage.test and stage.test.after(done.edit),
                parents=(*stage.parents, done.prototype),
                children=(*stage.children, tuple(done.into.values())),
                unconverged=stage.unconverged + (not done.converged),
            )
            yield stage


@dataclass(frozen=True)
class SeedFolder(ModelFolder):
    """A model's photos and features, under the head that another seed fits to them."""

    seed: int

    @property
    def head(self) -> Path:
        # Named by the settings too, so that a head from other defaults is never taken up.
        settings = hashlib.sha256(repr(QuickFit(seed=self.seed)).encode()).hexdigest()[:12]
        return self.path / "seeds" / f"{self.seed}-{settings}" / super().head.name

    def index(self, split: Split, cropped: bool) -> Path:
        return self.head.with_name(super().index(split, cropped).name)


@dataclass(frozen=True)
class Run:
    name: str  # the model's
    base: StoredModel
    seed: int
    refitted: bool = False

    def open(self, report: Report = quietly) -> Stage:
        """Before any split. A refitted head is made on first use, and kept with its model."""
        folder = self.base.folder
        if self.refitted:
            folder = SeedFolder(folder.path, self.seed)
            if not folder.head.exists():
                stage = f"Fitting seed {self.seed} of {self.name}"
                head = fitted_head(self.base, self.seed, lambda _, n, of: report(stage, n, of))
                save_head(folder.head, head)
        # Opened anew, so that only one seed's indexes are in memory at a time.
        model = StoredModel(self.base.id, folder)
        scored = View("test", model.catalog.scored_on_crops)
        test = model.index(model.id, scored) if scored in model.views else None
        return Stage(model, model.index(model.id), test)


@dataclass(frozen=True)
class Dataset:
    name: str
    runs: Sequence[Run]

    @classmethod
    def of_model(cls, name: str, model: StoredModel, seeds: int) -> Self:
        """The model itself comes first. Only a plain quick fit can be fitted again."""
        head, first = model.first_head, model.catalog.seed
        quick = _spec(model).standardised and not (head.edited or head.removed)
        return cls(name, [Run(name, model, first + n, quick and n > 0) for n in range(seeds)])

    @classmethod
    def of_models(cls, models: Mapping[str, StoredModel]) -> Self:
        """Each model, as it is, stands for one seed."""
        runs = [Run(name, model, seed) for seed, (name, model) in enumerate(models.items())]
        for run in runs:
            if set(run.base.catalog.classes) != set(runs[0].base.catalog.classes):
                raise BadInput(
                    f"The models {runs[0].name!r} and {run.name!r} have different classes, so they "
                    "are not seeds of one data set. Put a space between them instead of a comma."
                )
        return cls(",".join(models), runs)

    @property
    def catalog(self) -> Catalog:
        return self.runs[0].base.catalog

    @property
    def has_part_maps(self) -> bool:
        return any(entry.has_part_map for entry in self.catalog.photos["train"])

    @property
    def description(self) -> str:
        photos, spec, last = self.catalog.photos, _spec(self.runs[0].base), self.runs[-1]
        varied = "of the splits alone"
        if last.refitted:
            varied = "each with its own fit of the head"
        elif last.base is not self.runs[0].base:
            varied = "each a model of its own"
        return (
            f"{self.name}: {len(self.catalog.classes)} classes, {len(photos['train']):,} training "
            f"and {len(photos['test']):,} test photos; "
            f"{'a quick fit on frozen' if spec.standardised else 'a PIP-Net on'} "
            f"{spec.architecture}, {spec.grid} x {spec.grid} patches; "
            f"{f'{len(self.runs)} seeds, {varied}' if len(self.runs) > 1 else 'one seed'}."
        )

    def each(self, doing: str, report: Report) -> Iterator[tuple[Run, Stage]]:
        for done, run in enumerate(self.runs):
            stage = run.open(report)
            report(f"{doing} {self.name}", done, len(self.runs))
            yield run, stage


def _spec(model: StoredModel) -> BackboneSpec:
    return load_description(model.folder.backbone, BackboneSpec)
