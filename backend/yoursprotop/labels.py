"""A person's labels: which concept each patch of a prototype shows."""

from collections.abc import Mapping
from typing import Literal

from yoursprotop.errors import BadInput

Method = Literal["nested", "paper"]
DEFAULT_METHOD: Method = "nested"
DetectorName = Literal["mismatch", "cliques"]  # the second is the paper's Algorithm 1
DEFAULT_DETECTOR: DetectorName = "mismatch"

Labels = Mapping[int, str]  # patch -> "A" to "Z", or OTHER
OTHER = "other"
LABEL_PATTERN = f"^([A-Z]|{OTHER})$"
LEAST_PATCHES = 2  # the paper's Q
MOST_LABELS = 1000


def concepts_of(labels: Labels) -> dict[str, list[int]]:
    """Each label's patches, in the labels' alphabetical order, which puts `OTHER` last."""
    concepts: dict[str, list[int]] = {label: [] for label in sorted(set(labels.values()))}
    for patch in sorted(labels):
        concepts[labels[patch]].append(patch)
    return concepts


def obstacle(labels: Labels) -> str | None:
    """Why these labels cannot make a split, if they cannot."""
    concepts = {label: some for label, some in concepts_of(labels).items() if label != OTHER}
    if len(concepts) < 2:
        found = f"Only concept {next(iter(concepts))} has" if concepts else "No concept has"
        return f"{found} patches; a split needs 2 concepts of at least {LEAST_PATCHES} patches."
    for label, patches in concepts.items():
        if len(patches) < LEAST_PATCHES:
            return (
                f"Concept {label} has {len(patches)} patch; a split needs at least "
                f"{LEAST_PATCHES} in each concept."
            )
    return None


def require_splittable(labels: Labels) -> None:
    if reason := obstacle(labels):
        raise BadInput(reason)
