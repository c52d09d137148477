"""Types that the other schemas share."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Annotated, Generic, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    PlainSerializer,
    StringConstraints,
    WithJsonSchema,
    model_validator,
)

from yoursprotop.labels import LABEL_PATTERN, MOST_LABELS

T = TypeVar("T")
U = TypeVar("U")

# Rows and places inside; opaque text outside, where they also serve as the keys of JSON objects.
NumberedId = Annotated[
    int,
    Field(ge=0, lt=2**53),
    PlainSerializer(str, when_used="json"),
    WithJsonSchema({"type": "string"}),
]
PrototypeId = NumberedId
PatchId = NumberedId
PatchLabels = Annotated[
    dict[PatchId, Annotated[str, StringConstraints(pattern=LABEL_PATTERN)]],
    Field(max_length=MOST_LABELS, description='Patch id to "A", "B", "C"... or "other".'),
]
FractionBox = Annotated[
    tuple[float, float, float, float],
    Field(description="Left, top, right and bottom, in fractions of the whole upright photo."),
]


def _one_line(text: str) -> str:
    if any(character < " " or "\x7f" <= character <= "\x9f" for character in text):
        raise ValueError("must be one line with no control characters")
    return text


Line = Annotated[
    str, StringConstraints(strip_whitespace=True, max_length=100), AfterValidator(_one_line)
]
Name = Annotated[Line, Field(min_length=1)]


def _fits_in_a_path(name: str) -> str:
    if "/" in name or name in (".", ".."):
        raise ValueError("stands in web addresses, so it cannot have a slash or be only dots")
    return name


ModelName = Annotated[Name, AfterValidator(_fits_in_a_path)]


class Answer(BaseModel):
    model_config = ConfigDict(frozen=True, json_schema_serialization_defaults_required=True)


class Body(BaseModel):
    """A misspelt field is an error, not a silent default."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    @model_validator(mode="before")
    @classmethod
    def _few_enough(cls, fields: object) -> object:
        """Pydantic checks items before it counts them, and keeps a kilobyte for each fault."""
        if isinstance(fields, dict):
            for name, items in chain([("it", fields)], fields.items()):
                if isinstance(items, dict | list) and len(items) > MOST_LABELS:
                    raise ValueError(
                        f"{name} has {len(items):,} items; the limit is {MOST_LABELS:,}"
                    )
        return fields


class Page(Answer, Generic[T]):
    items: list[T]
    next: str | None = Field(description="The cursor of the next page, if there is one.")


@dataclass(frozen=True)
class Window:
    """The part of a list that is asked for."""

    start: int = 0
    limit: int = 100

    def of(self, everything: Sequence[T]) -> Page[T]:
        return self.page(everything, lambda item: item)

    def page(self, everything: Sequence[U], view: Callable[[U], T]) -> Page[T]:
        end = self.start + self.limit
        items = [view(item) for item in everything[self.start : end]]
        return Page(items=items, next=str(end) if end < len(everything) else None)
