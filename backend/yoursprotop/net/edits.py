"""An edit: the few parameters that lead from one head to the next."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import torch
from torch import Tensor

from yoursprotop.net.head import Growth, Head, Siblings, made_by, retired_by


@dataclass(frozen=True, eq=False)
class Edit:
    growth: Growth | None = None
    # The class weights that change: (entries, 2) of prototype and class, and their new values.
    places: Tensor = field(default_factory=lambda: torch.zeros(0, 2, dtype=torch.long))
    values: Tensor = field(default_factory=lambda: torch.zeros(0))
    names: Mapping[int, str] = field(default_factory=dict)  # an empty name clears one
    removed: frozenset[int] = frozenset()

    def reweighing(self, before: Tensor, after: Tensor) -> "Edit":
        """This edit, also taking the class weights from `before` to `after`."""
        changed = before != after
        return replace(self, places=changed.nonzero(), values=after[changed])


def edited(head: Head, edit: Edit) -> Head:
    if edit.growth is not None:
        head = _grown(head, edit.growth)
    weights = head.weights.index_put(tuple(edit.places.T), edit.values)
    weights[sorted(edit.removed)] = 0
    names = {key: name for key, name in {**head.names, **edit.names}.items() if name}
    return replace(head, weights=weights, names=names, removed=head.removed | edit.removed)


def _grown(head: Head, growth: Growth) -> Head:
    made = made_by(growth)
    weights = torch.cat([head.weights, torch.zeros(len(made), head.weights.shape[1])])
    weights[list(retired_by(growth))] = 0
    head = replace(head, weights=weights, edited=head.edited.union(made))
    if isinstance(growth, Siblings):
        return replace(head, root=head.root.without(growth.parent).joined(growth.children))
    return replace(head, branches=(*head.branches, growth))
