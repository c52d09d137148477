"""One version of a model, opened."""

import math
from dataclasses import dataclass, field

from yoursprotop.concepts import cliques
from yoursprotop.concepts.detection import Finding
from yoursprotop.concepts.index import Index
from yoursprotop.data.catalog import Entry
from yoursprotop.engine.memo import once_per_index
from yoursprotop.engine.stored import StoredModel, View
from yoursprotop.errors import NotFound
from yoursprotop.labels import DEFAULT_DETECTOR, DetectorName
from yoursprotop.links import PictureLinks
from yoursprotop.net.head import Head
from yoursprotop.progress import Report, quietly


@once_per_index
def _cliques(index: Index) -> dict[int, Finding]:
    return {one.prototype: one for one in cliques.detect(index, cliques.Detector()).findings}


@dataclass(frozen=True)
class Snapshot:
    model: StoredModel
    version: str
    links: PictureLinks
    report: Report = quietly  # a job's; it raises once the job is no longer wanted
    # Not a cached property: on Python 3.11 every other version would wait while this one loads.
    index: Index = field(init=False)  # of the training photos

    def __post_init__(self) -> None:
        object.__setattr__(self, "index", self.model.index(self.version))

    @property
    def head(self) -> Head:
        return self.index.head

    @property
    def classes(self) -> tuple[str, ...]:
        return self.model.catalog.classes

    @property
    def grid(self) -> int:
        return math.isqrt(self.index.features.shape[1])

    def detected(self, detector: DetectorName) -> dict[int, Finding]:
        """By prototype, most inconsistent first."""
        if detector == "cliques":
            return _cliques(self.index)
        return self.model.findings(self.index)

    @property
    def findings(self) -> dict[int, Finding]:
        return self.detected(DEFAULT_DETECTOR)

    def held_out(self, view: View) -> Index | None:
        return self.model.index(self.version, view) if view in self.model.views else None

    def locate(self, patch: int) -> tuple[Entry, int]:
        """A patch's training photo and cell."""
        photo, cell = divmod(patch, self.index.features.shape[1])
        return self.model.catalog.photos["train"][photo], cell

    def label_of(self, name: str) -> int:
        if name not in self.classes:
            raise NotFound(f"This model has no class {name!r}.")
        return self.classes.index(name)
