"""Who may not join a study again, and how it had ended for those who withdrew."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.create_table(
        "withdrawals",
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("created", sa.DateTime(timezone=True), nullable=False),
        sa.Column("study_id", sa.String(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_withdrawals"),
        sa.ForeignKeyConstraint(
            ["study_id"], ["studies.id"], name="fk_withdrawals_study_id", ondelete="CASCADE"
        ),
    )
    op.add_column("participants", sa.Column("earned", sa.String()))
