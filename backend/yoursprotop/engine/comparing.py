"""What differs between two versions of one model."""

from dataclasses import replace

from yoursprotop.engine.browsing import prototype
from yoursprotop.engine.scoring import accuracy
from yoursprotop.engine.snapshot import Snapshot
from yoursprotop.engine.stored import View
from yoursprotop.schemas.scores import AccuracyChange, Comparison, Renaming


def compare(after: Snapshot, other: str) -> Comparison:
    before = replace(after, version=other)
    # Two branches number their new prototypes alike, so only older ids mean the same in both.
    ancestors = set(after.model.lineage(after.version))
    fork = next(version for version in after.model.lineage(other) if version in ancestors)
    common_ids = len(after.model.index(fork).head.weights)
    in_both = set(before.head.listed) & set(after.head.listed)
    shared = sorted(one for one in in_both if one < common_ids)

    def only_in(at: Snapshot) -> list[int]:
        return sorted(set(at.head.listed) - set(shared))

    def gallery(at: Snapshot, one: int) -> set[int]:
        return set(at.index.postings[one].gallery.patches.tolist())

    moved = [one for one in shared if before.index.postings[one] is not after.index.postings[one]]
    reweighed = (before.head.weights[shared] != after.head.weights[shared]).any(dim=1)
    return Comparison(
        accuracy=_accuracy_change(before, after),
        only_before=[prototype(before, one) for one in only_in(before)],
        only_after=[prototype(after, one) for one in only_in(after)],
        renamed=[
            Renaming(before=before.head.names.get(one), after=prototype(after, one))
            for one in shared
            if before.head.names.get(one) != after.head.names.get(one)
        ],
        changed_galleries=sum(gallery(before, one) != gallery(after, one) for one in moved),
        changed_weights=int(reweighed.sum()),
    )


def _accuracy_change(before: Snapshot, after: Snapshot) -> AccuracyChange | None:
    catalog = after.model.catalog
    view = View("val" if catalog.photos["val"] else "test", catalog.scored_on_crops)
    old, new = before.held_out(view), after.held_out(view)
    if old is None or new is None:
        return None
    return AccuracyChange(
        on="validation" if view.split == "val" else "test",
        photos=len(new.labels),
        before=accuracy(old),
        after=accuracy(new),
    )
