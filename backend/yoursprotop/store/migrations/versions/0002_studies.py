"""Studies, participants, their answers and their splits."""

from datetime import UTC, datetime
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    created = sa.column("created", sa.DateTime(timezone=True))
    members = sa.table("members", sa.column("id"), sa.column("name"), created)
    op.bulk_insert(members, [{"id": "studies", "name": "Studies", "created": datetime.now(UTC)}])
    _table(
        "studies",
        _required("name", sa.String()),
        _reference("studies", "model_id", "models"),
        _reference("studies", "version_id", "versions"),
        _required("state", sa.String()),
        sa.Column("cap", sa.Integer()),
        _required("frozen", sa.Boolean()),
        _required("simulation_key", sa.String()),
        _required("protocol", sa.JSON()),
        _required("materials", sa.JSON()),
    )
    _table(
        "participants",
        _reference("participants", "study_id", "studies", "CASCADE"),
        _required("cohort", sa.String()),
        sa.Column("external_id", sa.String()),
        sa.Column("session_hash", sa.String()),
        _required("seed", sa.String()),
        _required("last_seen", sa.DateTime(timezone=True)),
        _required("status", sa.String()),
        _required("phase", sa.String()),
        _required("steps", sa.Integer()),
        sa.UniqueConstraint(
            "study_id", "cohort", "external_id", name="uq_participants_study_id_cohort_external_id"
        ),
    )
    _table(
        "answers",
        _reference("answers", "participant_id", "participants", "CASCADE"),
        _required("position", sa.Integer()),
        _required("kind", sa.String()),
        _required("subject", sa.Integer()),
        _required("concept", sa.String()),
        _required("control", sa.Boolean()),
        _required("draft", sa.Boolean()),
        _required("value", sa.JSON()),
        _required("seconds", sa.Float()),
        sa.Index("ix_answers_participant_id", "participant_id"),
    )
    _table(
        "study_splits",
        _reference("study_splits", "participant_id", "participants", "CASCADE"),
        _required("prototype", sa.Integer()),
        _required("control", sa.Boolean()),
        _required("change", sa.JSON()),
        _required("state", sa.String()),
        sa.Column("trial", sa.JSON()),
        sa.Column("error", sa.String()),
        sa.Index("ix_study_splits_participant_id", "participant_id"),
        sa.Index("ix_study_splits_state", "state"),
    )


def _table(name: str, *parts: Any) -> None:
    op.create_table(
        name,
        _required("id", sa.String()),
        _required("created", sa.DateTime(timezone=True)),
        *parts,
        sa.PrimaryKeyConstraint("id", name=f"pk_{name}"),
    )


def _required(name: str, kind: sa.types.TypeEngine[Any]) -> sa.Column[Any]:
    return sa.Column(name, kind, nullable=False)


def _reference(table: str, column: str, target: str, ondelete: str | None = None) -> sa.Column[Any]:
    key = sa.ForeignKey(f"{target}.id", name=f"fk_{table}_{column}", ondelete=ondelete)
    return sa.Column(column, sa.String(), key, nullable=False)
