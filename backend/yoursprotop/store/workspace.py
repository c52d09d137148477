"""A workspace: one folder with the database, the secrets and every model's files."""

import hashlib
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from yoursprotop.data.folder import ModelFolder, Shelf
from yoursprotop.errors import BadInput, Conflict
from yoursprotop.files import Document, publishing
from yoursprotop.links import PictureLinks
from yoursprotop.store.database import Database


class Secrets(Document):
    owner_token: str
    picture_key: str


class Workspace:
    def __init__(self, path: Path) -> None:
        """Open the workspace at `path`, making it if there is none."""
        self.path = path.expanduser().absolute()
        if self.path.is_file():
            raise BadInput(f"The workspace {path} is a file; give a folder.")
        self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.database = Database(self.path / "yoursprotop.db")
        self.secrets = self._secrets()
        self.links = PictureLinks(bytes.fromhex(self.secrets.picture_key))
        self.shelf = Shelf(self.path / "models")

    def draft(self, name: str) -> ModelFolder:
        """Where the model of this name is built, so that a second try finds the first's work."""
        key = hashlib.sha256(name.encode()).hexdigest()[:24]
        return ModelFolder(self.path / "drafts" / key)

    def upload(self, job: str) -> Path:
        """A fit job's own folder, with its zip and its progress."""
        return self.uploads / job

    @property
    def uploads(self) -> Path:
        return self.path / "uploads"

    @property
    def downloads(self) -> Path:
        return self.path / "downloads"

    def _secrets(self) -> Secrets:
        file = self.path / "secrets.json"
        with FileLock(file.with_suffix(".lock")):
            if not file.exists():
                new = Secrets(
                    owner_token=secrets.token_urlsafe(32), picture_key=secrets.token_hex(32)
                )
                with publishing(file) as scratch:
                    scratch.touch(mode=0o600)
                    scratch.write_text(new.model_dump_json(), encoding="utf-8")
        return Secrets.model_validate_json(file.read_bytes())


@contextmanager
def exclusively(lock: Path, otherwise: str) -> Iterator[None]:
    """Hold a lock against other processes, or fail at once with the given message."""
    try:
        held = FileLock(lock).acquire(blocking=False)
    except Timeout:
        raise Conflict(otherwise) from None
    with held:
        yield
