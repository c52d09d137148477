"""What members store, and backups."""

from datetime import datetime

from pydantic import Field

from yoursprotop.schemas.base import Answer, PrototypeId


class Storage(Answer):
    """In bytes."""

    used: int
    versions: int
    labeling_sessions: int
    quota: int | None = Field(description="Null for the owner, who has none.")


class StoredLabeling(Answer):
    id: str
    version: str
    prototype: PrototypeId
    size: int = Field(description="The bytes that it counts for.")
    created: datetime


class Backup(Answer):
    file: str
    created: datetime
    models: int
    versions: int
    missing: list[str] = Field(description="Files that the workspace had lost before the backup.")
