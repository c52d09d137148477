"""A workspace as one zip, made while it serves and restored on either database.

Files are whole before a row names them, never change, and go only after their row. So a snapshot
of the rows, with the files that it names, is a state that the workspace was really in.
"""

import shutil
import zlib
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from pydantic import ValidationError
from sqlalchemy import Connection, inspect
from sqlmodel import Session, col, select

from yoursprotop.errors import BadInput, Conflict
from yoursprotop.files import Document, publishing
from yoursprotop.jobs.uploads import Upload
from yoursprotop.schemas.storage import Backup
from yoursprotop.store import rows, schema
from yoursprotop.store.database import Database
from yoursprotop.store.space import needing_room
from yoursprotop.store.tables import JobRow, VersionRow, now
from yoursprotop.store.workspace import RESTORING, Workspace

MANIFEST, TABLES, FILES = "backup.json", "tables", "files"
TRIES = 5


class Manifest(Document):
    revision: str  # the database's format
    created: datetime
    models: int
    versions: int
    missing: list[str]


class _Overtaken(Exception):
    """Something in the snapshot was deleted before it could be copied."""


@dataclass(frozen=True)
class _Named:
    """The folders and files that the rows name."""

    models: list[Path]
    versions: list[Path]  # but the first of each model, which has no file
    uploads: list[Path]

    @classmethod
    def by(cls, workspace: Workspace, connection: Connection) -> "_Named":
        waiting = JobRow.kind == "fit", col(JobRow.state).in_(("queued", "running"))
        with Session(connection) as session:
            fits = session.exec(select(JobRow.id).where(*waiting)).all()
            versions = session.exec(select(VersionRow.id, VersionRow.model_id)).all()
        shelf = workspace.shelf
        return cls(
            [shelf.model(id).path for id, model in versions if id == model],
            [shelf.model(model).version(id) for id, model in versions if id != model],
            [Upload(workspace.upload(id)).archive for id in fits],
        )


def back_up(workspace: Workspace, file: Path) -> Backup:
    for _ in range(TRIES):
        try:
            with needing_room(file), publishing(file) as scratch:
                scratch.touch(mode=0o600)  # it holds the secrets
                with ZipFile(scratch, "w", strict_timestamps=False) as archive:
                    manifest = _write(workspace, archive)
        except _Overtaken:
            continue
        return Backup(file=str(file), **dict(manifest))
    raise Conflict(f"Models or versions were deleted during each of {TRIES} tries. Try again.")


def _write(workspace: Workspace, archive: ZipFile) -> Manifest:
    def copied(path: Path) -> bool:
        try:
            archive.write(path, f"{FILES}/{path.relative_to(workspace.path).as_posix()}")
        except FileNotFoundError:
            return False
        return True

    with workspace.database.frozen() as connection:
        created, revision = now(), schema.revision(connection)
        named = _Named.by(workspace, connection)
        rows.dump(connection, lambda name: archive.open(_table(name), "w", force_zip64=True))
    # These go first, since they are the likeliest to be deleted meanwhile.
    lost = [path for path in (*named.versions, *named.uploads) if not copied(path)]
    for folder in named.models:
        if not folder.is_dir():
            lost.append(folder)
        for path in sorted(folder.rglob("*")):
            unfinished = path.name.startswith(".")
            if path.is_file() and not unfinished and path.parent != folder / "versions":
                copied(path)
    archive.write(workspace.secrets_file, f"{FILES}/{workspace.secrets_file.name}")

    with workspace.database.frozen() as connection:
        later = _Named.by(workspace, connection)
    if {*named.models, *lost} - {*later.models, *later.versions, *later.uploads}:
        raise _Overtaken
    manifest = Manifest(
        revision=revision or "",
        created=created,
        models=len(named.models),
        versions=len(named.models) + len(named.versions),
        missing=[path.relative_to(workspace.path).as_posix() for path in lost],
    )
    archive.writestr(MANIFEST, manifest.model_dump_json())
    return manifest


def restore(file: Path, folder: Path, database_url: str | None = None) -> Backup:
    """Into an empty folder and an empty database. Both stay empty if it fails."""
    folder = folder.expanduser().absolute()
    if folder.is_file() or (folder.exists() and _contents(folder)):
        raise Conflict(f"{folder} is not empty. Restore into a new or empty folder.")
    try:
        with needing_room(folder), ZipFile(file) as archive:
            manifest = Manifest.model_validate_json(archive.read(MANIFEST))
            _fill(folder, Database(folder, database_url), archive, manifest)
    except (BadZipFile, KeyError, ValidationError, EOFError, zlib.error) as error:
        cause = str(error).partition("\n")[0]
        raise BadInput(f"{file} is not a backup, or is damaged: {cause}") from error
    return Backup(file=str(file), **dict(manifest))


def _fill(folder: Path, database: Database, archive: ZipFile, manifest: Manifest) -> None:
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    # While this exists, nothing opens the workspace, even if the restore is killed.
    staging = folder / RESTORING
    staging.mkdir(mode=0o700)
    try:
        with database.altering() as connection:
            if inspect(connection).get_table_names():
                raise Conflict(f"Cannot restore into {database}: it is not empty.")
            schema.migrate(connection, manifest.revision)
            rows.load(connection, lambda name: archive.open(_table(name)))
            schema.migrate(connection)
            archive.extractall(
                staging, [n for n in archive.namelist() if n.startswith(f"{FILES}/")]
            )
            for path in _contents(staging / FILES):
                path.chmod(0o700 if path.is_dir() else 0o600)
                path.rename(folder / path.name)
    except BaseException:
        database.engine.dispose()
        for path in _contents(folder):
            shutil.rmtree(path) if path.is_dir() else path.unlink()
        raise
    database.engine.dispose()
    shutil.rmtree(staging)


def _table(name: str) -> str:
    return f"{TABLES}/{name}.jsonl"


def _contents(folder: Path) -> list[Path]:
    return [path for path in folder.iterdir() if path.name != "lost+found"]  # a new disk has one
