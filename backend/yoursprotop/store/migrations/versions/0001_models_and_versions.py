"""Members, models, versions, labelings and jobs."""

from datetime import UTC, datetime
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    members = _table(
        "members",
        _required("name", sa.String()),
        sa.Column("token_hash", sa.String()),
        sa.UniqueConstraint("token_hash", name="uq_members_token_hash"),
    )
    op.bulk_insert(members, [{"id": "owner", "name": "Owner", "created": datetime.now(UTC)}])
    _table(
        "models",
        _required("name", sa.String()),
        _required("classes", sa.JSON()),
        _required("photos", sa.Integer()),
        _required("skipped_photos", sa.Integer()),
        sa.UniqueConstraint("name", name="uq_models_name"),
    )
    _table(
        "versions",
        _required("model_id", sa.String()),
        sa.Column("parent_id", sa.String()),
        sa.Column("member_id", sa.String()),
        _required("kind", sa.String()),
        _required("summary", sa.String()),
        _required("shared", sa.Boolean()),
        _reference("versions", "model_id", "models", "CASCADE"),
        _reference("versions", "member_id", "members"),
        sa.Index("ix_versions_model_id", "model_id"),
    )
    _table(
        "labelings",
        _required("member_id", sa.String()),
        _required("version_id", sa.String()),
        _required("prototype", sa.Integer()),
        _required("labels", sa.JSON()),
        _required("revision", sa.Integer()),
        _reference("labelings", "member_id", "members"),
        _reference("labelings", "version_id", "versions", "CASCADE"),
        sa.Index("ix_labelings_version_id", "version_id"),
    )
    _table(
        "jobs",
        _required("member_id", sa.String()),
        _required("kind", sa.String()),
        _required("title", sa.String()),
        _required("state", sa.String()),
        _required("request", sa.JSON()),
        sa.Column("result", sa.JSON()),
        sa.Column("error", sa.String()),
        _reference("jobs", "member_id", "members"),
        sa.Index("ix_jobs_state", "state"),
    )


def _table(name: str, *parts: Any) -> sa.Table:
    return op.create_table(
        name,
        _required("id", sa.String()),
        _required("created", sa.DateTime(timezone=True)),
        *parts,
        sa.PrimaryKeyConstraint("id", name=f"pk_{name}"),
    )


def _required(name: str, kind: sa.types.TypeEngine[Any]) -> sa.Column[Any]:
    return sa.Column(name, kind, nullable=False)


def _reference(
    table: str, column: str, target: str, ondelete: str | None = None
) -> sa.ForeignKeyConstraint:
    name = f"fk_{table}_{column}"
    return sa.ForeignKeyConstraint([column], [f"{target}.id"], name=name, ondelete=ondelete)
