import csv
import json
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import torch
from PIL import Image, ImageColor

import yoursprotop
from yoursprotop.cli import versions as commands
from yoursprotop.errors import BadInput, NotFound
from yoursprotop.experiments.sheets import CONCEPT_COLOURS
from yoursprotop.net.backbone import pixels_of
from yoursprotop.net.head import presence


@pytest.fixture
def workspace(copy_workspace, monkeypatch):
    folder = copy_workspace()
    monkeypatch.setenv("YOURSPROTOP_WORKSPACE", str(folder))
    yield folder
    shutil.rmtree(folder)


@pytest.fixture
def first(workspace):
    return yoursprotop.open_version("creatures")


def labelled(version, concepts="AABB"):
    """The most important prototype, and labels for its first patches."""
    prototype = version.prototypes()[0].id
    patches = version.patches(prototype, len(concepts))
    return prototype, dict(zip((patch.id for patch in patches), concepts, strict=True))


def rows(file):
    with file.open(encoding="utf-8", newline="") as text:
        return list(csv.DictReader(text, quoting=csv.QUOTE_NONNUMERIC))


def test_a_split_is_a_saved_version_and_leaves_its_parent_as_it_was(first):
    prototype, labels = labelled(first)
    second = first.split(prototype, labels)
    reopened = {one.id for one in yoursprotop.open_version(second.id).prototypes()}
    assert second.outcome.prototypes.keys() == {"A", "B"}
    assert set(second.outcome.prototypes.values()) <= reopened and prototype not in reopened
    assert first.prototypes()[0].id == prototype
    assert [(one.id, one.parent) for one in first.history()] == [
        (first.id, None),
        (second.id, first.id),
    ]


@pytest.mark.parametrize("choice", [{}, {"detector": "cliques"}])
def test_an_automatic_split_takes_the_most_inconsistent_and_stores_no_labels(first, choice):
    second, ranked = first.auto_split(2, **choice), first.detect(**choice)
    assert [one.prototype for one in second.outcome.splits] == [one.prototype for one in ranked[:2]]
    assert second.labels()["patch"].shape == (0,)


def test_activations_equal_a_forward_pass_on_the_photos(first, creatures, tmp_path):
    second = first.split(*labelled(first))
    table = second.activations()
    assert table.values.shape == (96, len(second.prototypes()))
    assert list(table.splits) == ["train"] * 72 + ["test"] * 24
    assert list(table.classes) == [Path(photo).parent.name for photo in table.photos]

    second.export(tmp_path / "bundle")
    model, some = yoursprotop.load(tmp_path / "bundle"), [0, 40, 95]
    photos = torch.stack([pixels_of(Image.open(creatures / one)) for one in table.photos[some]])
    dense = presence(model.head.activations(model.backbone(photos / 255)))[:, table.prototypes]
    # The stored features have 16 bits, which can move a value across the cut-off of 0.1.
    assert table.values[some] == pytest.approx(dense.numpy(), abs=0.15)
    assert dense.max() > 0.5
    photo = creatures / table.photos[0]
    assert second.predict(photo) == second.explain(photo).prediction == model.predict(photo)


def test_labels_name_their_photo_box_and_concept_once(first):
    prototype, labels = labelled(first, [*"AABB", "other"])
    first.split(prototype, labels)
    found = first.split(prototype, labels, seed=1).labels()
    patches = sorted(first.patches(prototype, 5), key=lambda patch: patch.id)
    assert list(found["patch"]) == [patch.id for patch in patches]
    assert list(found["concept"]) == [labels[patch.id] for patch in patches]
    assert list(found["photo"]) == [patch.photo for patch in patches]
    boxes = np.column_stack([found[side] for side in ("left", "top", "right", "bottom")])
    assert boxes.tolist() == [list(patch.box) for patch in patches]
    assert (set(found["version"]), set(found["prototype"])) == ({first.id}, {prototype})


def test_the_commands_write_tables_in_which_names_stay_text(workspace, tmp_path):
    (file,) = workspace.glob("models/*/catalog.json")
    catalog = json.loads(file.read_bytes())
    catalog["classes"] = [f'=1+1,"żółw" {name}' for name in catalog["classes"]]
    for entry in catalog["photos"]["train"]:
        entry["name"] = f"@{entry['name']}"
    file.write_text(json.dumps(catalog))
    version = yoursprotop.open_version("creatures")
    version.split(*labelled(version))

    commands.export_activations("creatures", tmp_path / "a.csv", workspace=workspace)
    commands.export_labels("creatures", tmp_path / "l.csv", workspace=workspace)
    table, written = version.activations(), rows(tmp_path / "a.csv")
    values = [[row[f"p{id}"] for id in table.prototypes] for row in written]
    assert np.array(values) == pytest.approx(table.values, abs=1e-4)
    assert [row["photo_class"] for row in written] == [f"'{name}" for name in table.classes]
    assert written[0]["photo"] == f"'{table.photos[0]}"
    assert [(row["photo"][:2], row["photo_class"][:12]) for row in rows(tmp_path / "l.csv")] == [
        ("'@", '\'=1+1,"żółw"')
    ] * 4


def test_a_gallery_has_a_row_for_each_prototype_and_marks_the_labels(first):
    prototype, labels = labelled(first, [*"ABC", "other"])
    plain = first.gallery(prototype)
    marked = first.gallery(prototype, first.prototypes()[1].id, labels=labels)
    assert marked.width == plain.width and marked.height > plain.height
    for colour in map(ImageColor.getrgb, (CONCEPT_COLOURS["A"], CONCEPT_COLOURS["B"])):
        counts = [(np.asarray(one) == colour).all(axis=-1).sum() for one in (plain, marked)]
        assert counts[1] > counts[0] + 500


def test_a_mistake_raises_its_cause_and_stores_nothing(first, creatures, tmp_path):
    prototype, labels = labelled(first)
    for mistake, error, cause in [
        (lambda: first.split(prototype, dict.fromkeys(labels, "wing")), BadInput, "labels.*wing"),
        (lambda: first.split(prototype, dict.fromkeys(labels, "A")), BadInput, "Only concept A"),
        (lambda: first.split(prototype, labels, method="best"), BadInput, "method.*'nested'"),
        (lambda: first.split(prototype, dict.fromkeys(range(1001), "A")), BadInput, "1,001 items"),
        (lambda: first.auto_split(0), BadInput, "count cannot take 0"),
        (lambda: first.detect("best"), BadInput, "detector.*'cliques'"),
        (lambda: first.patches(prototype, -1), BadInput, "limit cannot take -1"),
        (lambda: first.prototypes("size"), BadInput, "order.*'importance'"),
        (lambda: first.gallery(10**6), NotFound, "no prototype 1000000"),
        (lambda: first.predict(tmp_path / "gone.jpg"), BadInput, "gone.jpg cannot be read"),
        (lambda: first.export_labels(tmp_path), BadInput, "is a folder"),
        (lambda: yoursprotop.open_version("nope"), NotFound, "'nope'"),
        (lambda: yoursprotop.open_version("x", workspace=tmp_path), BadInput, "no workspace"),
        (lambda: yoursprotop.fit(creatures, "a/b"), BadInput, "slash"),
        (lambda: yoursprotop.fit(creatures, "new", seed=-1), BadInput, "seed cannot take -1"),
    ]:
        with pytest.raises(error, match=cause):
            mistake()
    assert (len(first.history()), len(first.labels()["patch"])) == (1, 0)


def test_the_interface_leaves_ray_to_the_program_that_imports_it():
    code = "import sys, yoursprotop.library; print({'ray', 'fastapi'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
