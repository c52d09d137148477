"""The user study's tables. A change here needs a migration in `migrations/versions`."""

from datetime import datetime
from typing import Any

from sqlmodel import JSON, Field, UniqueConstraint

from yoursprotop.store.tables import Row, new_id, now


class StudyRow(Row, table=True):
    __tablename__ = "studies"

    name: str
    model_id: str = Field(foreign_key="models.id")
    version_id: str = Field(foreign_key="versions.id")
    state: str = "open"
    cap: int | None = None
    frozen: bool = False
    simulation_key: str = Field(default_factory=new_id)
    protocol: dict[str, Any] = Field(sa_type=JSON)
    materials: dict[str, Any] = Field(sa_type=JSON)


class ParticipantRow(Row, table=True):
    """The ids of their answers, splits, jobs and personal models all start with this row's."""

    __tablename__ = "participants"
    __table_args__ = (UniqueConstraint("study_id", "cohort", "external_id"),)

    study_id: str = Field(foreign_key="studies.id", ondelete="CASCADE")
    cohort: str
    external_id: str | None = None
    session_hash: str | None = None
    seed: str = Field(default_factory=new_id)
    last_seen: datetime = Field(default_factory=now)
    # These follow from the answers, and are kept so that counting people reads none.
    status: str = "active"
    phase: str = "introduction"
    steps: int = 0
    earned: str | None = None  # the outcome that they had reached when they withdrew


class WithdrawalRow(Row, table=True):
    """Its id is a keyed hash of the study and a platform's id. It names no participant's row."""

    __tablename__ = "withdrawals"

    study_id: str = Field(foreign_key="studies.id", ondelete="CASCADE")


class AnswerRow(Row, table=True):
    """Its id is that of the step it answers."""

    __tablename__ = "answers"

    participant_id: str = Field(foreign_key="participants.id", ondelete="CASCADE", index=True)
    position: int
    kind: str
    subject: int
    concept: str
    control: bool
    draft: bool
    value: Any = Field(sa_type=JSON, nullable=False)
    seconds: float


class SplitRow(Row, table=True):
    """Stored with the labels that call for it. Its id is also its job's."""

    __tablename__ = "study_splits"

    participant_id: str = Field(foreign_key="participants.id", ondelete="CASCADE", index=True)
    prototype: int
    control: bool
    change: dict[str, Any] = Field(sa_type=JSON)
    state: str = Field(default="pending", index=True)
    trial: dict[str, Any] | None = Field(default=None, sa_type=JSON)
    error: str | None = None
