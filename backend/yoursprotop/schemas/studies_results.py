"""A study's results. docs/study.md gives each formula."""

from pydantic import Field

from yoursprotop.schemas.base import Answer, PrototypeId
from yoursprotop.schemas.studies import Cohort


class Estimate(Answer):
    mean: float | None = Field(description="Null while there is nothing to average.")
    std: float | None = Field(
        description="The sample deviation of `values`; 0 for one value. Agreement between users "
        "has none, and no interval, with fewer than three."
    )
    low: float | None = Field(description="A 95% bootstrap interval over participants.")
    high: float | None
    values: list[float] = Field(description="One for each participant who contributes.")


class Agreement(Answer):
    observed: Estimate
    chance: float | None = Field(description="With the same labels on shuffled patches.")
    corrected: Estimate = Field(description="(observed - chance) / (1 - chance).")


class Measures(Answer):
    inconsistent: Estimate
    more_consistent: Estimate
    agreement_users: Agreement
    agreement_heuristic: Agreement
    minutes: Estimate
    decisions: Estimate


class PrototypeResults(Measures):
    prototype: PrototypeId


class ControlResults(Answer):
    """Shares rated more consistent, on the prototypes that a participant saw both ways."""

    real: Estimate
    shuffled: Estimate
    difference: Estimate


class LabellingOutcomes(Answer):
    splittable: int
    revised: int = Field(description="Splittable after a warning.")
    went_on: int = Field(description="Left in a state that cannot be split.")
    failed_splits: int


class StudyResults(Answer):
    """Over those who completed the study. Shares are fractions."""

    cohort: Cohort
    participants: int
    completed: int
    inconsistent: Estimate
    more_consistent: Estimate
    agreement_users: float | None
    agreement_heuristic: float | None
    minutes: float | None
    decisions: float | None
    measures: Measures = Field(description="All six columns, each with its spread and interval.")
    prototypes: list[PrototypeResults]
    control: ControlResults | None
    labelling: LabellingOutcomes
