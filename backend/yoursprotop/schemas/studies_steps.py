"""All that a participant sends and sees."""

from typing import Annotated, Literal

from pydantic import Field, StrictBool, StringConstraints

from yoursprotop.schemas.base import Answer, Body, Name, PatchLabels
from yoursprotop.schemas.studies import Cohort, Phase, ShownPatch, Storable, StudyState

ExternalId = Annotated[str, StringConstraints(min_length=1, max_length=500), Storable]
Value = StrictBool | str | dict[str, str]
Ending = Literal["completed", "failed_checks", "declined", "withdrawn", "closed"]


class Invitation(Answer):
    title: str
    state: StudyState
    id_parameter: str = Field(description="The query parameter that holds `external_id`.")
    session_parameter: str = Field(description="The one that holds `external_session`.")


class Joining(Body):
    external_id: ExternalId
    external_session: ExternalId | None = Field(
        default=None,
        description="With it, joining again resumes. Make one up if the platform gives none.",
    )
    simulation_key: Name | None = None


class Reply(Body):
    answer: Value
    warn: bool = Field(
        default=False,
        description="For labels that cannot be split: get a `label` step that says why, instead "
        "of going on.",
    )


class StepProgress(Answer):
    phase: Phase
    number: int = Field(description="Which of the phase's screens or galleries this is, from 1.")
    total: int
    fraction: float = Field(description="Of the whole study. It never falls.")


class BaseStep(Answer):
    id: str
    title: str
    cohort: Cohort
    progress: StepProgress


class ConsentStep(BaseStep):
    """Answer true to confirm the age and agree, or false to decline."""

    kind: Literal["consent"] = "consent"
    text: str
    least_age: int = 18


class InstructionsStep(BaseStep):
    """Answer true to go on, or false to decline."""

    kind: Literal["instructions"] = "instructions"
    text: str


class CheckStep(BaseStep):
    """An attention check, only where the study has them. Answer one of the options."""

    kind: Literal["check"] = "check"
    text: str
    options: list[str]


class JudgeStep(BaseStep):
    """Phase I. Answer "consistent" or "inconsistent"."""

    kind: Literal["judge"] = "judge"
    patches: list[ShownPatch]


class LabelStep(BaseStep):
    """Phase II. Answer "A", "B" or "other" for every patch."""

    kind: Literal["label"] = "label"
    patches: list[ShownPatch]
    obstacle: str | None = Field(description="After `warn`: why those labels cannot be split.")
    labels: PatchLabels = Field(description="After `warn`: those labels, to revise or send again.")


class WaitingStep(BaseStep):
    """A split is still being made. Ask again."""

    kind: Literal["waiting"] = "waiting"
    retry_seconds: float


class CompareStep(BaseStep):
    """Phase III. Answer true if `patches` are more consistent than `before`."""

    kind: Literal["compare"] = "compare"
    before: list[ShownPatch]
    patches: list[ShownPatch]


class DoneStep(BaseStep):
    kind: Literal["done"] = "done"
    outcome: Ending
    text: str
    completion_code: str | None = Field(description="The code for this outcome, if it has one.")
    return_url: str | None


Step = Annotated[
    ConsentStep
    | InstructionsStep
    | CheckStep
    | JudgeStep
    | LabelStep
    | WaitingStep
    | CompareStep
    | DoneStep,
    Field(discriminator="kind"),
]
