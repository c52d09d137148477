"""How good a version is, as a whole, by class and against another."""

from typing import Literal

from pydantic import Field

from yoursprotop.schemas.base import Answer
from yoursprotop.schemas.prototypes import Prototype


class Metrics(Answer):
    accuracy: float | None = Field(
        description="On the test photos, cropped to their boxes on CUB. Null if there are none."
    )
    accuracy_on_whole_photos: float | None
    abstained: int = Field(description="Test photos with no evidence; they count as wrong.")
    test_photos: int
    purity: float | None = Field(description="PIP-Net's purity. Null without part points.")
    purity_of_commonest_part: float | None
    pattern_purity: float | None = Field(description="Null without part maps.")
    prototypes: int = Field(description="Those that count for some class.")
    prototypes_per_class: float


class Confusion(Answer):
    label: str | None = Field(description="What was predicted instead; null for an abstention.")
    photos: int


class ClassSummary(Answer):
    name: str
    prototypes: int
    training_photos: int
    test_photos: int
    accuracy: float | None = Field(description="On whole test photos.")
    confusions: list[Confusion] = Field(description="Commonest first.")
    url: str = Field(description="One of its training photos.")


class AccuracyChange(Answer):
    on: Literal["validation", "test"] = Field(description="Validation, if there are such photos.")
    photos: int
    before: float
    after: float


class Renaming(Answer):
    before: str | None
    after: Prototype


class Comparison(Answer):
    accuracy: AccuracyChange | None
    only_before: list[Prototype]
    only_after: list[Prototype]
    renamed: list[Renaming]
    changed_galleries: int = Field(description="Shared prototypes whose top ten differ.")
    changed_weights: int = Field(description="Shared prototypes whose class weights differ.")
