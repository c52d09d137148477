import csv
import json
import shutil

import numpy as np
import pytest
import torch
from PIL import Image
from typer import Typer
from typer.testing import CliRunner

from yoursprotop.cli import training, versions
from yoursprotop.data.creatures import write_creatures
from yoursprotop.engine import training as engine
from yoursprotop.errors import BadInput, NotFound
from yoursprotop.net.backbone import Backbone
from yoursprotop.net.formats import load_head
from yoursprotop.store.workspace import Workspace

SMALL = ("--backbone", "convnext_atto.d2_in1k", "--grid", "coarse")


@pytest.fixture
def run(tmp_path):
    app = Typer()
    for command in (training.train, training.curves, versions.evaluate, versions.split):
        app.command()(command)

    def run(*arguments):
        given = [*map(str, arguments), "--json", "--workspace", str(tmp_path / "workspace")]
        return json.loads(CliRunner().invoke(app, given, catch_exceptions=False).stdout)

    return run


def test_a_short_run_on_the_demo_photos_learns_an_ordinary_model(run, tmp_path):
    write_creatures(tmp_path / "photos", classes=4, train=4, test=5)
    options = ("--epochs", 12, "--pretraining-epochs", 1, "--batch", 2)
    made = run("train", tmp_path / "photos", "--name", "birds", *SMALL, *options)
    assert (made["photos"], len(made["classes"]), made["skipped"]) == (36, 4, [])

    epochs = run("curves", "birds", "--out", tmp_path / "curves.csv")["items"]
    start, classes_start, end = epochs[0], epochs[1], epochs[-1]
    assert end["alignment_loss"] < start["alignment_loss"] / 3
    assert end["class_loss"] < classes_start["class_loss"] / 2
    assert end["loss"] < epochs[2]["loss"] * 0.75
    assert end["prototypes_per_class"] < 200  # of 320, before the final pruning
    scores = run("evaluate", "birds")
    assert scores["accuracy"] >= 0.6  # chance is 0.25
    assert scores["prototypes_per_class"] < 320 / 4
    assert len(run("split", "birds", "--auto", 1)["splits"]) == 1

    with (tmp_path / "curves.csv").open() as table:
        assert [float(row["loss"]) for row in csv.DictReader(table)] == [e["loss"] for e in epochs]
    run("curves", "birds", "--out", tmp_path / "curves.png")
    assert Image.open(tmp_path / "curves.png").format == "PNG"
    with pytest.raises(BadInput, match="exists already"):
        run("curves", "birds", "--out", tmp_path / "curves.png")
    assert not list((tmp_path / "workspace").glob("*/*/checkpoints"))


def test_training_sees_the_models_training_photos_and_prunes_by_them(
    run, creatures, tmp_path, monkeypatch
):
    photos = tmp_path / "photos"
    for name, source in zip("ab", sorted(creatures.glob("train/*")), strict=False):
        (photos / name).mkdir(parents=True)
        for photo in sorted(source.iterdir())[:4]:
            shutil.copy(photo, photos / name)
    (photos / "a" / "broken.jpg").write_bytes(b"?")
    (photos / "Abandoned").mkdir()
    (photos / "Abandoned" / "broken.jpg").write_bytes(b"??")
    (photos / "copies").mkdir()
    for name in ("1.jpg", "2.jpg"):
        shutil.copy(max(creatures.glob("train/*/*")), photos / "copies" / name)

    seen, train = [], engine.train

    def watched(backbone, examples, *rest):
        seen.extend((example.picture.stem, example.label) for example in examples)
        return train(backbone, examples, *rest)

    monkeypatch.setattr(engine, "train", watched)
    made = run("train", photos, "--name", "few", *SMALL, "--epochs", 1, "--pretraining-epochs", 0)
    assert (made["classes"], len(made["skipped"])) == (["a", "b", "copies"], 3)
    folder = Workspace(tmp_path / "workspace").shelf.model(made["model"])
    catalog = folder.read_catalog()
    assert seen == [(entry.digest, entry.label) for entry in catalog.photos["train"]]
    assert (len(seen), len(catalog.photos["test"])) == (7, 2)

    features = torch.from_numpy(np.load(folder.features("train"))).float()
    shown = features.softmax(dim=-1).amax(dim=(0, 1)) >= 0.1
    assert 0 < shown.sum() < 320
    assert load_head(folder.head).weights.any(dim=1).equal(shown)


def test_a_mistake_is_named_before_any_training(run, creatures, monkeypatch):
    with pytest.raises(BadInput, match="--batch cannot take 1"):
        run("train", creatures, "--name", "birds", "--batch", 1)
    other = Backbone.pipnet("test_efficientnet", fine=False, pretrained=False)
    monkeypatch.setattr(Backbone, "pipnet", lambda *_, **__: other)
    with pytest.raises(BadInput, match="a ConvNeXt or a ResNet"):
        run("train", creatures, "--name", "birds")
    with pytest.raises(NotFound, match="no model 'birds'"):
        run("curves", "birds")
