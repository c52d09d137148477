"""Where a model's files lie. docs/architecture.md describes each."""

from dataclasses import dataclass
from pathlib import Path

from yoursprotop.data.catalog import Catalog
from yoursprotop.data.collection import Split

SHARD_PHOTOS = 128  # the unit in which a fit is saved, and shared out over a cluster


@dataclass(frozen=True)
class ModelFolder:
    path: Path

    @property
    def catalog(self) -> Path:
        return self.path / "catalog.json"

    @property
    def backbone(self) -> Path:
        return self.path / "backbone.safetensors"

    @property
    def head(self) -> Path:
        return self.path / "head.safetensors"

    @property
    def photos(self) -> Path:
        return self.path / "photos"

    @property
    def shards(self) -> Path:
        return self.path / "shards"

    def features(self, split: Split) -> Path:
        return self.path / f"features-{split}.npy"

    def index(self, split: Split, cropped: bool) -> Path:
        return self.path / f"index-{split}{'-cropped' if cropped else ''}.safetensors"

    def photo(self, digest: str) -> Path:
        return self.photos / f"{digest}.jpg"

    def part_map(self, digest: str) -> Path:
        return self.photos / f"{digest}.png"

    def version(self, version: str) -> Path:
        return self.path / "versions" / f"{version}.safetensors"

    def read_catalog(self) -> Catalog:
        return Catalog.model_validate_json(self.catalog.read_bytes())


@dataclass(frozen=True)
class Shelf:
    """The folder that holds a workspace's models, which workers see through a shared volume."""

    path: Path

    def model(self, id: str) -> ModelFolder:
        return ModelFolder(self.path / id)
