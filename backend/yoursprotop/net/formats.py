"""Heads and edits as JSON and tensors."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal

from torch import Tensor

from yoursprotop.files import Document, Record
from yoursprotop.net.backbone import Backbone, BackboneSpec
from yoursprotop.net.edits import Edit
from yoursprotop.net.head import Gate, Growth, Head, Merge, Siblings, Softmax, made_by, retired_by
from yoursprotop.net.tensors import load_tensors, save_tensors, under, within

Tensors = dict[str, Tensor]


class GrowthRecord(Record):
    kind: Literal["gate", "siblings", "merge"]
    retired: tuple[int, ...]
    made: tuple[int, ...]


class HeadRecord(Document):
    root: tuple[int, ...]
    branches: tuple[GrowthRecord, ...]
    names: dict[int, str]
    edited: frozenset[int]
    removed: frozenset[int]


class EditRecord(Record):
    growth: GrowthRecord | None
    names: dict[int, str]
    removed: frozenset[int]


class VersionRecord(Document):
    parent: str | None  # None: the head that the model was fitted with
    edits: tuple[EditRecord, ...]


def pack_head(head: Head) -> tuple[HeadRecord, Tensors]:
    tensors = {"weights": head.weights, **under("root", _pack_softmax(head.root))}
    if head.class_biases is not None:
        tensors["class_biases"] = head.class_biases
    branches = []
    for place, branch in enumerate(head.branches):
        record, own = _pack_growth(branch)
        branches.append(record)
        tensors |= under(f"branches.{place}", own)
    described = HeadRecord(
        root=head.root.ids,
        branches=tuple(branches),
        names=dict(head.names),
        edited=head.edited,
        removed=head.removed,
    )
    return described, tensors


def unpack_head(record: HeadRecord, tensors: Mapping[str, Tensor]) -> Head:
    grown = (
        _unpack_growth(branch, within(f"branches.{place}", tensors))
        for place, branch in enumerate(record.branches)
    )
    return Head(
        root=_unpack_softmax(record.root, within("root", tensors)),
        weights=tensors["weights"],
        branches=tuple(branch for branch in grown if not isinstance(branch, Siblings)),
        names=record.names,
        edited=record.edited,
        removed=record.removed,
        class_biases=tensors.get("class_biases"),
    )


def save_head(path: Path, head: Head) -> None:
    save_tensors(path, *pack_head(head))


def load_head(path: Path) -> Head:
    return unpack_head(*load_tensors(path, HeadRecord))


def save_backbone(path: Path, backbone: Backbone) -> None:
    save_tensors(path, backbone.spec, backbone.state_dict())


def load_backbone(path: Path) -> Backbone:
    return Backbone.restore(*load_tensors(path, BackboneSpec))


def save_edits(path: Path, parent: str | None, edits: Sequence[Edit]) -> None:
    records = []
    tensors: Tensors = {}
    for place, edit in enumerate(edits):
        growth, own = (None, {}) if edit.growth is None else _pack_growth(edit.growth)
        records.append(EditRecord(growth=growth, names=dict(edit.names), removed=edit.removed))
        tensors |= under(str(place), {**own, "places": edit.places, "values": edit.values})
    save_tensors(path, VersionRecord(parent=parent, edits=tuple(records)), tensors)


def load_edits(path: Path) -> tuple[str | None, list[Edit]]:
    version, tensors = load_tensors(path, VersionRecord)
    edits = []
    for place, record in enumerate(version.edits):
        own = within(str(place), tensors)
        growth = None if record.growth is None else _unpack_growth(record.growth, own)
        edits.append(Edit(growth, own["places"], own["values"], record.names, record.removed))
    return version.parent, edits


def _pack_softmax(softmax: Softmax) -> Tensors:
    return {"kernels": softmax.kernels, "biases": softmax.biases}


def _unpack_softmax(ids: tuple[int, ...], tensors: Mapping[str, Tensor]) -> Softmax:
    return Softmax(ids, tensors["kernels"], tensors["biases"])


def _pack_growth(growth: Growth) -> tuple[GrowthRecord, Tensors]:
    retired, made = retired_by(growth), made_by(growth)
    if isinstance(growth, Merge):
        return GrowthRecord(kind="merge", retired=retired, made=made), {}
    kind: Literal["gate", "siblings"] = "gate" if isinstance(growth, Gate) else "siblings"
    return GrowthRecord(kind=kind, retired=retired, made=made), _pack_softmax(growth.children)


def _unpack_growth(record: GrowthRecord, tensors: Mapping[str, Tensor]) -> Growth:
    if record.kind == "merge":
        return Merge(record.made[0], record.retired)
    children = _unpack_softmax(record.made, tensors)
    return (Gate if record.kind == "gate" else Siblings)(record.retired[0], children)
