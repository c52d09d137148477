"""What a detector finds: prototypes that seem to mix two things, and a split for each."""

from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Finding:
    prototype: int
    inconsistency: float
    labels: dict[int, str]  # two groups of patches, as concepts A and B


def ranked(findings: Iterable[Finding]) -> list[Finding]:
    """Most inconsistent first."""
    return sorted(findings, key=lambda found: (-found.inconsistency, found.prototype))
