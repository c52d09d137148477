"""Whose turn a job takes, its idempotency key, and where it ran."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("jobs", sa.Column("party", sa.String()))
    op.add_column("jobs", sa.Column("key", sa.String()))
    op.add_column("jobs", sa.Column("placement", sa.JSON()))
    op.create_index("ix_jobs_member_id_key", "jobs", ["member_id", "key"], unique=True)
