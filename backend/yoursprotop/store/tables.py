"""The database's tables. A change here needs a migration in `migrations/versions`."""

import secrets
from datetime import UTC, datetime
from typing import Any

from sqlmodel import JSON, BigInteger, Field, Index, SQLModel

SQLModel.metadata.naming_convention = {
    "pk": "pk_%(table_name)s",
    "fk": "fk_%(table_name)s_%(column_0_name)s",
    "uq": "uq_%(table_name)s_%(column_0_N_name)s",
    "ix": "ix_%(table_name)s_%(column_0_N_name)s",
}
OWNER = "owner"  # the id of the member whom the workspace belongs to
STUDIES = "studies"  # the member, listed nowhere, who holds participants' jobs


def new_id() -> str:
    return secrets.token_hex(12)


def now() -> datetime:
    return datetime.now(UTC)


class Row(SQLModel):
    id: str = Field(default_factory=new_id, primary_key=True)
    created: datetime = Field(default_factory=now)


class WorkspaceRow(Row, table=True):
    """The one row whose id says which folder this database goes with."""

    __tablename__ = "workspace"


class MemberRow(Row, table=True):
    __tablename__ = "members"

    name: str
    token_hash: str | None = Field(default=None, unique=True)  # None: the owner, or revoked
    quota: int | None = Field(default=None, sa_type=BigInteger)  # None: the server's default


class ModelRow(Row, table=True):
    __tablename__ = "models"

    name: str = Field(unique=True)
    classes: list[str] = Field(sa_type=JSON)
    photos: int
    skipped_photos: int


class VersionRow(Row, table=True):
    __tablename__ = "versions"
    __table_args__ = (Index("ix_versions_member_id_size", "member_id", "size"),)

    model_id: str = Field(foreign_key="models.id", ondelete="CASCADE", index=True)
    parent_id: str | None = None
    member_id: str | None = Field(default=None, foreign_key="members.id")
    kind: str
    summary: str
    shared: bool = False
    size: int = 0  # of its file, in bytes


class LabelingRow(Row, table=True):
    __tablename__ = "labelings"
    __table_args__ = (Index("ix_labelings_member_id_size", "member_id", "size"),)

    member_id: str = Field(foreign_key="members.id")
    version_id: str = Field(foreign_key="versions.id", ondelete="CASCADE", index=True)
    prototype: int
    labels: dict[str, str] = Field(default_factory=dict, sa_type=JSON)
    revision: int = 0
    size: int = 0  # the bytes that it counts for in a quota


class JobRow(Row, table=True):
    __tablename__ = "jobs"
    __table_args__ = (Index("ix_jobs_member_id_key", "member_id", "key", unique=True),)

    member_id: str = Field(foreign_key="members.id")
    kind: str
    title: str
    state: str = Field(default="queued", index=True)
    request: dict[str, Any] = Field(sa_type=JSON)
    result: dict[str, Any] | None = Field(default=None, sa_type=JSON)
    error: str | None = None
    party: str | None = None  # who takes turns, where that is not the member
    key: str | None = None  # the member's idempotency key
    placement: dict[str, Any] | None = Field(default=None, sa_type=JSON)

    @property
    def turn(self) -> str:
        return self.party or self.member_id
