"""What one participant will be shown, drawn from their seed."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from typing import TypeVar

from yoursprotop.labels import OTHER, Labels, concepts_of

T = TypeVar("T")
CHECK_OPTIONS = ("Circle", "Square", "Star", "Triangle")


@dataclass(frozen=True)
class Plan:
    seed: str
    galleries: Mapping[int, Sequence[int]]  # prototype -> its patches
    checks: int = 0
    controls: int = 0

    def shuffled(self, items: Iterable[T], *purpose: object) -> list[T]:
        """By hash, so that no change to a random generator can reorder a running study."""

        def rank(item: T) -> bytes:
            return hashlib.sha256(repr((self.seed, purpose, item)).encode()).digest()

        return sorted(items, key=rank)

    @cached_property
    def prototypes(self) -> list[int]:
        return self.shuffled(self.galleries, "prototypes")

    def patches(self, prototype: int) -> list[int]:
        return self.shuffled(self.galleries[prototype], "patches", prototype)

    def checks_before(self, place: int) -> list[int]:
        """The attention checks that precede a gallery. They are spread evenly."""
        galleries = len(self.galleries)
        return [n for n in range(self.checks) if (n + 1) * galleries // (self.checks + 1) == place]

    def expected(self, check: int) -> str:
        return self.shuffled(CHECK_OPTIONS, "check", check)[0]

    def scrambled(self, prototype: int, labels: Labels) -> dict[int, str]:
        """Splittable labels dealt to the patches at random, in any grouping but their own."""
        dealt = [labels[patch] for patch in sorted(labels)]
        deals = (
            dict(zip(self.shuffled(labels, "control", prototype, attempt), dealt, strict=True))
            for attempt in count()
        )
        return next(deal for deal in deals if _grouping(deal) != _grouping(labels))


def _grouping(labels: Labels) -> list[list[int]]:
    return sorted(patches for label, patches in concepts_of(labels).items() if label != OTHER)
