"""A workspace: one folder with the database, the secrets and every model's files."""

import hashlib
import hmac
import secrets
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout
from pydantic import ValidationError
from sqlmodel import Session, delete, select

from yoursprotop.data.folder import ModelFolder, Shelf
from yoursprotop.errors import BadInput, Conflict, Unavailable
from yoursprotop.files import Document, publishing
from yoursprotop.links import PictureLinks
from yoursprotop.settings import DATABASE_VARIABLE
from yoursprotop.store import schema
from yoursprotop.store.database import FILE, Database
from yoursprotop.store.space import needing_room
from yoursprotop.store.tables import WorkspaceRow

RESTORING = "restoring"


class Secrets(Document):
    owner_token: str
    picture_key: str

    @property
    def identity(self) -> str:
        """Of the workspace, for its database to keep. The picture key never changes."""
        return hashlib.sha256(f"workspace {self.picture_key}".encode()).hexdigest()

    def sign(self, purpose: bytes, text: str) -> str:
        """With a key for that purpose alone, so that no signature passes for another kind."""
        key = hmac.digest(bytes.fromhex(self.picture_key), purpose, "sha256")
        return hmac.digest(key, text.encode(), "sha256").hex()


class Workspace:
    def __init__(self, path: Path, database_url: str | None = None) -> None:
        """Open the workspace at `path`, making it if there is none."""
        self.path = path.expanduser().absolute()
        if self.path.is_file():
            raise BadInput(f"The workspace {path} is a file; give a folder.")
        self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.secrets_file = self.path / "secrets.json"
        self.database = Database(self.path, database_url)
        self._require_no_mix_up()
        with needing_room(self.path), self._changing_secrets():
            self.secrets = self._paired()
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

    def owner_token(self) -> str:
        """As it is now: another process may have rotated it."""
        return self._saved_secrets().owner_token

    def rotate_owner_token(self, otherwise: str) -> str:
        """Fails with the given message while a server has a token of its own."""
        with self._changing_secrets(), self.overriding_token(otherwise):
            self._save(self.secrets.model_copy(update={"owner_token": secrets.token_urlsafe(32)}))
            return self.owner_token()

    def overriding_token(self, otherwise: str) -> AbstractContextManager[None]:
        return exclusively(self.path / "token.lock", otherwise)

    def unserved(self, otherwise: str) -> AbstractContextManager[None]:
        """Keep any other server from starting, or fail with the given message if one runs."""
        return exclusively(self.path / "server.lock", otherwise)

    def _require_no_mix_up(self) -> None:
        if (self.path / RESTORING).exists():
            raise Conflict(
                f"A restore into {self.path} has not finished. If it was interrupted, empty the "
                "folder and its database, and restore again."
            )
        if (self.path / FILE).exists() and not self.database.file:
            raise Conflict(
                f"The workspace {self.path} keeps its data in SQLite. Unset {DATABASE_VARIABLE}, "
                "or move it to PostgreSQL with `yoursprotop backup` and `restore`."
            )
        if self.database.file and self.secrets_file.exists() and not self.database.file.exists():
            raise Conflict(
                f"The workspace {self.path} has no {FILE}. If it uses PostgreSQL, set "
                f"{DATABASE_VARIABLE}; if the file is lost, restore a backup."
            )

    def _paired(self) -> Secrets:
        """Bring the database up to date, unless it and the folder are strangers."""
        saved = self._saved_secrets() if self.secrets_file.exists() else None
        with self.database.altering() as connection:
            if saved and schema.revision(connection) is None:
                raise Conflict(
                    f"The workspace {self.path} is in use, but {self.database} is empty. Set "
                    f"{DATABASE_VARIABLE} to the database it belongs to, or restore a backup."
                )
            served = f"An older release is serving {self.path}. Stop it before you upgrade."
            schema.migrate(connection, alone=lambda: self.unserved(served))
        own = saved or Secrets(
            owner_token=secrets.token_urlsafe(32), picture_key=secrets.token_hex(32)
        )
        with self.database.altering() as connection, Session(connection) as session:
            if not saved and self.database.file:  # new secrets for the folder's own database
                session.exec(delete(WorkspaceRow))
            claim = session.exec(select(WorkspaceRow.id)).first()
            if claim is None:
                self._save(own)
                session.add(WorkspaceRow(id=own.identity))
                session.flush()
            elif claim != own.identity:
                raise Conflict(
                    f"Cannot open {self.path} with {self.database}, which belongs to another "
                    f"workspace. Check --workspace and {DATABASE_VARIABLE}."
                )
        return own

    def _changing_secrets(self) -> FileLock:
        return FileLock(self.secrets_file.with_suffix(".lock"))

    def _saved_secrets(self) -> Secrets:
        try:
            return Secrets.model_validate_json(self.secrets_file.read_bytes())
        except ValidationError:
            raise Unavailable(
                f"The workspace's {self.secrets_file.name} is damaged. Restore a backup."
            ) from None

    def _save(self, new: Secrets) -> None:
        with publishing(self.secrets_file) as scratch:
            scratch.touch(mode=0o600)
            scratch.write_text(new.model_dump_json(), encoding="utf-8")


@contextmanager
def exclusively(lock: Path, otherwise: str) -> Iterator[None]:
    """Hold a lock against other processes, or fail at once with the given message."""
    try:
        held = FileLock(lock).acquire(blocking=False)
    except Timeout:
        raise Conflict(otherwise) from None
    with held:
        yield
