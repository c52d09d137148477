"""Carry out a change, and save it as a new version."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from yoursprotop.concepts import editing, splitting
from yoursprotop.concepts.index import Index
from yoursprotop.engine.snapshot import Snapshot
from yoursprotop.errors import BadInput
from yoursprotop.labels import require_splittable
from yoursprotop.net.edits import Edit
from yoursprotop.schemas.changes import (
    AutoSplit,
    Change,
    Merge,
    Outcome,
    Remove,
    Rename,
    Split,
    SplitDone,
)


@dataclass(frozen=True)
class Done:
    summary: str
    edits: Sequence[Edit]
    index: Index
    prototypes: dict[str, int] = field(default_factory=dict)
    splits: list[SplitDone] = field(default_factory=list)


def check(at: Snapshot, change: Change) -> None:
    """Refuse a change that cannot be made, before it is queued."""
    match change:
        case Split():
            splitting.require_method(at.index, change.prototype, change.method)
            require_splittable(change.labels)
            splitting.require_own_patches(at.index, change.prototype, change.labels)
        case AutoSplit():
            flagged = at.detected(change.detector)
            if not any(splitting.can_split(at.index, one, change.method) for one in flagged):
                raise BadInput(
                    f"The detector flags no prototype that the {change.method} method can split."
                )
        case Rename() | Remove():
            at.index.of(change.prototype)
        case Merge():
            for prototype in change.prototypes:
                at.index.of(prototype)


def apply(at: Snapshot, change: Change, version: str) -> Outcome:
    """Running this again with the same `version` writes the same file."""
    return save(at, _carry_out(at, change), version)


def save(at: Snapshot, done: Done, version: str) -> Outcome:
    at.model.add_version(version, at.version, done.edits, done.index)
    return Outcome(
        version=version, summary=done.summary, prototypes=done.prototypes, splits=done.splits
    )


def _carry_out(at: Snapshot, change: Change) -> Done:
    def called(prototype: int) -> str:
        name = at.head.names.get(prototype)
        return f"“{name}”" if name else f"prototype {prototype}"

    match change:
        case Split():
            one = split_as_asked(at.index, change)
            summary = f"Split {called(change.prototype)} in {len(one.into)} ({change.method})"
            return Done(summary, [one.edit], one.index, one.into, [_reported(one)])
        case AutoSplit():
            return _split_automatically(at, change)
        case Rename():
            edit = Edit(names={change.prototype: change.name})
            summary = f"Named {called(change.prototype)} “{change.name}”"
            if not change.name:
                summary = f"Cleared the name of {called(change.prototype)}"
            return Done(summary, [edit], at.index.after(edit))
        case Remove():
            edit, index = editing.remove(at.index, change.prototype)
            return Done(f"Removed {called(change.prototype)}", [edit], index)
        case Merge():
            edit, index = editing.merge(at.index, change.prototypes)
            summary = f"Merged {' and '.join(map(called, change.prototypes))}"
            return Done(summary, [edit], index, {"merged": at.head.new_ids(1)[0]})


def split_as_asked(index: Index, change: Split) -> splitting.Split:
    settings = splitting.SplitSettings(change.method, change.seed)
    return splitting.split(index, change.prototype, change.labels, settings)


def gathered(at: Snapshot, splits: Iterable[splitting.Split], total: int, summary: str) -> Done:
    """Splits that each build on the last, as one change. Only the last index is kept."""
    edits, reports, index = [], [], at.index
    for one in splits:
        edits.append(one.edit)
        reports.append(_reported(one))
        index = one.index
        at.report("Splitting", len(edits), total)
    return Done(summary, edits, index, splits=reports)


def _split_automatically(at: Snapshot, change: AutoSplit) -> Done:
    settings = splitting.SplitSettings(change.method, change.seed)
    findings = at.detected(change.detector).values()
    splits = splitting.split_automatically(at.index, findings, change.count, settings)
    done = gathered(at, splits, min(change.count, len(findings)), summary="")
    what = "prototype" if len(done.edits) == 1 else f"{len(done.edits)} prototypes"
    return replace(done, summary=f"Split the most inconsistent {what} ({change.method})")


def _reported(split: splitting.Split) -> SplitDone:
    into = list(split.into.values())
    return SplitDone(prototype=split.prototype, into=into, converged=split.converged)
