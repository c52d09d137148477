"""A simulated user who chooses prototypes and concepts from part maps, as in section 4.1."""

from collections import Counter
from collections.abc import Mapping

from yoursprotop.concepts.detection import Finding, ranked
from yoursprotop.concepts.purity import pattern_purity
from yoursprotop.labels import LEAST_PATCHES

Patterns = Mapping[int, frozenset[int]]  # a gallery's patches, strongest first, and their parts


def commonest_patterns(gallery: Patterns, least: int = LEAST_PATCHES) -> dict[int, str] | None:
    """The two commonest patterns as concepts A and B, if each has enough patches.

    A tie goes to the pattern with the strongest patch. The other patches stay unlabelled.
    """
    common = [one for one, count in Counter(gallery.values()).most_common(2) if count >= least]
    if len(common) < 2:
        return None
    concepts = dict(zip(common, "AB", strict=True))
    return {patch: concepts[one] for patch, one in gallery.items() if one in concepts}


def mixed(galleries: Mapping[int, Patterns], least: int = LEAST_PATCHES) -> list[Finding]:
    """The prototypes that show two such patterns, lowest pattern purity first."""
    findings = [
        Finding(prototype, 1 - pattern_purity(list(gallery.values())), labels)
        for prototype, gallery in galleries.items()
        if (labels := commonest_patterns(gallery, least))
    ]
    return ranked(findings)
