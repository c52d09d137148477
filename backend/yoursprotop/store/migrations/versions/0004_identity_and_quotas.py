"""Which workspace the database belongs to, and what each member stores."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "workspace",
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("created", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_workspace"),
    )
    op.add_column("members", sa.Column("quota", sa.BigInteger()))
    for table in ("versions", "labelings"):
        op.add_column(table, sa.Column("size", sa.Integer(), nullable=False, server_default="0"))
        op.create_index(f"ix_{table}_member_id_size", table, ["member_id", "size"])
