"""From labels to a split, by either method."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice

import torch

from yoursprotop.concepts.detection import Finding
from yoursprotop.concepts.index import Index
from yoursprotop.concepts.inheritance import branched
from yoursprotop.concepts.nested import NestedSplit, fit_gate
from yoursprotop.concepts.paper import PaperSplit, fit_siblings, reference_set, retuned_weights
from yoursprotop.errors import BadInput
from yoursprotop.labels import (
    DEFAULT_METHOD,
    OTHER,
    Labels,
    Method,
    concepts_of,
    require_splittable,
)
from yoursprotop.net.device import best_device
from yoursprotop.net.edits import Edit
from yoursprotop.net.head import Gate, Siblings


@dataclass(frozen=True)
class SplitSettings:
    method: Method = DEFAULT_METHOD
    seed: int = 0
    nested: NestedSplit = field(default_factory=NestedSplit)
    paper: PaperSplit = field(default_factory=PaperSplit)


@dataclass(frozen=True, eq=False)
class Split:
    prototype: int
    into: dict[str, int]  # label -> new prototype
    edit: Edit
    index: Index  # after the split
    converged: bool = True


def require_own_patches(index: Index, prototype: int, patches: Iterable[int]) -> None:
    if strangers := set(patches) - set(index.of(prototype).patches.tolist()):
        raise BadInput(
            f"Patch {min(strangers)} is not a patch of prototype {prototype} in this version."
        )


def can_split(index: Index, prototype: int, method: Method) -> bool:
    return method == "nested" or prototype in index.head.root.ids


def require_method(index: Index, prototype: int, method: Method) -> None:
    index.of(prototype)
    if not can_split(index, prototype, method):
        raise BadInput(
            f"Prototype {prototype} came from a nested split or a merge, so it has no kernel in "
            "the main softmax for the paper method to duplicate. Use the nested method."
        )


def split(index: Index, prototype: int, labels: Labels, settings: SplitSettings) -> Split:
    """Split a prototype of the training photos' index into one new prototype for each concept."""
    require_method(index, prototype, settings.method)
    require_splittable(labels)
    method = _nested if settings.method == "nested" else _paper
    return method(index, prototype, labels, settings)


def split_automatically(
    index: Index, findings: Iterable[Finding], count: int, settings: SplitSettings
) -> Iterator[Split]:
    """Split the first `count` findings that the method can take, each on top of the last."""
    first = index
    possible = (found for found in findings if can_split(first, found.prototype, settings.method))
    for found in islice(possible, count):
        done = split(index, found.prototype, found.labels, settings)
        index = done.index
        yield done


def _nested(index: Index, prototype: int, labels: Labels, settings: SplitSettings) -> Split:
    concepts = concepts_of(labels)
    ids = index.head.new_ids(len(concepts))
    features = _features_of(index, concepts)
    gate = Gate(prototype, fit_gate(features, ids, settings.nested))
    return Split(prototype, dict(zip(concepts, ids, strict=True)), *branched(index, gate))


def _paper(index: Index, prototype: int, labels: Labels, settings: SplitSettings) -> Split:
    seed = torch.Generator().manual_seed(settings.seed)
    concepts = {label: some for label, some in concepts_of(labels).items() if label != OTHER}
    ids = index.head.new_ids(len(concepts))
    features = _features_of(index, concepts)
    reference = reference_set(index, prototype, torch.tensor(list(labels)), settings.paper, seed)
    siblings, converged = fit_siblings(
        index.head.root,
        prototype,
        ids,
        features,
        index.features_at(reference),
        settings.paper,
        seed,
    )
    edit = Edit(Siblings(prototype, siblings))
    grown = index.after(edit)
    weights = retuned_weights(grown, ids, settings.paper, seed)
    into = dict(zip(concepts, ids, strict=True))
    return Split(prototype, into, *grown.reweighed(edit, weights), converged)


def _features_of(index: Index, concepts: dict[str, list[int]]) -> list[torch.Tensor]:
    return [index.features_at(torch.tensor(some)).to(best_device()) for some in concepts.values()]
