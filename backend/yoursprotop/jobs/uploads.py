"""An uploaded zip on its way to a model. The API and the worker meet in its folder."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from yoursprotop.data.archive import unpack
from yoursprotop.data.folder import ModelFolder
from yoursprotop.errors import BadInput
from yoursprotop.schemas.changes import VersionRef
from yoursprotop.schemas.resources import Progress
from yoursprotop.schemas.training import TrainingOptions


@dataclass(frozen=True)
class Upload:
    path: Path

    @property
    def archive(self) -> Path:
        return self.path / "photos.zip"

    @contextmanager
    def receiving(self) -> Iterator[Path]:
        """Where to write the zip. Nothing of it stays if the block fails."""
        self.path.mkdir(parents=True)
        try:
            yield self.archive
        except Exception:
            self.discard()
            raise

    @contextmanager
    def unpacked(self) -> Iterator[Path]:
        """The photos' folder. Errors about it speak of the upload, not of the server's paths."""
        photos, partial = self.path / "photos", self.path / "partial"
        try:
            if not photos.exists():
                self.report("Unpacking", 0, 1)
                shutil.rmtree(partial, ignore_errors=True)
                partial.mkdir()
                try:
                    unpack(self.archive, partial)
                    partial.rename(photos)
                finally:  # it may have filled the disk
                    shutil.rmtree(partial, ignore_errors=True)
            yield photos
        except BadInput as error:
            message = str(error).replace(f"The folder {photos} ", "The zip ")
            for inner in (f"{photos}/", f"{self.path}/"):
                message = message.replace(inner, "")
            raise type(error)(message) from None

    def report(self, stage: str, done: int, total: int) -> None:
        scratch = self.path / "progress.new"
        progress = Progress(stage=stage, done=done, total=total)
        scratch.write_text(progress.model_dump_json(), encoding="utf-8")
        scratch.replace(self.path / "progress.json")

    def progress(self) -> Progress | None:
        try:
            return Progress.model_validate_json((self.path / "progress.json").read_bytes())
        except FileNotFoundError:
            return None

    def discard(self) -> None:
        shutil.rmtree(self.path, ignore_errors=True)


@dataclass(frozen=True)
class UploadedFit:
    upload: Upload
    draft: ModelFolder
    backbone: str
    seed: int
    base: VersionRef | None  # the version whose photos and prototypes the new model takes over
    training: TrainingOptions | None  # None is a quick fit
