"""Prototypes and their galleries."""

from dataclasses import dataclass
from typing import Literal

from pydantic import Field

from yoursprotop.labels import Method
from yoursprotop.schemas.base import Answer, FractionBox, PatchId, PatchLabels, PrototypeId

Order = Literal["inconsistency", "importance", "class", "id"]


class Patch(Answer):
    id: PatchId
    photo: str = Field(description="The photo's path within its collection.")
    label: str = Field(description="The photo's class.")
    box: FractionBox
    activation: float
    url: str = Field(description="The patch as a picture. Needs no header, and expires.")
    photo_url: str = Field(description="The whole photo, likewise.")


class PatchInPhoto(Patch):
    activations: list[list[float]] = Field(description="The prototype's map, row by row.")


class Vote(Answer):
    name: str
    weight: float


class Prototype(Answer):
    id: PrototypeId
    name: str | None
    inconsistency: float = Field(description="The default detector's score; 0 if not flagged.")
    importance: float = Field(
        description="Its share of all the evidence that training photos get for their own class."
    )
    classes: list[Vote] = Field(description="Largest weight first.")
    photos: int = Field(description="How many training photos it shows in.")
    methods: list[Method] = Field(description="The methods that can split it.")
    patches: list[Patch] = Field(description="The first of its gallery, as many as were asked for.")


class Duplicates(Answer):
    prototypes: tuple[Prototype, Prototype]
    similarity: float


class Suggestion(Answer):
    prototype: PrototypeId
    inconsistency: float
    suggested: PatchLabels


class Suggestions(Answer):
    items: list[Suggestion]


class Worksheet(Answer):
    patches: list[Patch] = Field(description="The gallery, then any other labelled patches.")
    suggested: PatchLabels


class ConceptPreview(Answer):
    label: str
    photos: int
    classes: list[Vote]
    patches: list[Patch]


class Preview(Answer):
    obstacle: str | None = Field(description="Why the labels cannot make a split yet.")
    concepts: list[ConceptPreview]
    most_helpful: Patch | None = Field(description="The patch whose label would help most.")


@dataclass(frozen=True)
class Selection:
    order: Order = "id"
    search: str = ""
    label: str | None = None
    patches: int = 0
