import json
import shutil
import sys
from pathlib import Path

import pytest
import torch
from PIL import Image
from torchvision.datasets import ImageFolder

import yoursprotop
from tests.original import Original
from yoursprotop.cli.main import main
from yoursprotop.concepts.splitting import SplitSettings, split
from yoursprotop.data.collection import Collection, Photo
from yoursprotop.data.layouts import read_collection
from yoursprotop.engine.importing import clear_winner, original_order
from yoursprotop.engine.stored import View
from yoursprotop.net.edits import Edit
from yoursprotop.service import local, models
from yoursprotop.store.workspace import Workspace

CLASSES = ["10", "9"]  # as text sorts them


@pytest.fixture
def photos(tmp_path, creatures):
    """Two training photos and one test photo of each class."""
    for part, count in (("train", 2), ("test", 1)):
        for name, source in zip(CLASSES, sorted((creatures / part).iterdir()), strict=False):
            (tmp_path / "photos" / part / name).mkdir(parents=True)
            for photo in sorted(source.iterdir())[:count]:
                shutil.copy(photo, tmp_path / "photos" / part / name)
    return tmp_path / "photos"


@pytest.fixture
def workspace(tmp_path):
    return Workspace(tmp_path / "workspace")


@pytest.fixture
def run_import(workspace, monkeypatch, capsys):
    """Gives the new model's first version, or None, and the command's messages."""

    def run(*arguments):
        words = ["import", *arguments, "--name", "new", "--workspace", workspace.path, "--json"]
        monkeypatch.setattr(sys, "argv", ["yoursprotop", *map(str, words)])
        with pytest.raises(SystemExit) as ending:
            main()
        output, messages = capsys.readouterr()
        if ending.value.code:
            assert models.models(workspace) == []
            return None, messages
        return local.open_version(workspace, json.loads(output)["version"]), messages

    return run


def test_an_imported_checkpoint_is_an_ordinary_model_with_the_originals_scores(
    run_import, photos, tmp_path
):
    original = Original("resnet18", 2, kernels=40, bias=True)
    at, messages = run_import(original.save(tmp_path / "net_trained"), photos)
    assert "overstates" not in messages
    assert list(at.classes) == CLASSES
    tested = sorted(photos.glob("test/*/*"))
    scores = original(tested)[1]
    # float16 storage passes this; a backbone run in bfloat16 does not.
    assert torch.allclose(at.held_out(View("test")).scores, scores, atol=0.005)
    assert at.metrics().accuracy == (scores.argmax(dim=1) == torch.arange(2)).float().mean()

    at.export(tmp_path / "bundle")
    found = yoursprotop.load(tmp_path / "bundle").explain(tested[0]).prediction
    assert found.score == pytest.approx(scores[0].max().item(), abs=1e-4)
    assert found.bias == original._classification.bias[CLASSES.index(found.label)]

    prototype = max(at.head.voting, key=lambda one: len(at.index.postings[one].gallery))
    labels = dict(zip(at.index.of(prototype).gallery.patches.tolist(), "AABB", strict=True))
    for method in ("nested", "paper"):
        after = split(at.index, prototype, labels, SplitSettings(method)).index
        assert torch.equal(after.head.class_biases, original._classification.bias)
        assert torch.allclose(after.scores, after.head.scores(after.features), atol=1e-3)


@pytest.mark.parametrize("prune", [False, True])
def test_a_prototype_that_never_shows_loses_its_votes_only_on_request(
    run_import, photos, tmp_path, prune
):
    shutil.rmtree(photos / "test")
    original = Original("resnet18", 2, kernels=3)
    original._add_on[0].bias[1] = -1000
    original._classification.weight.fill_(2)
    at, messages = run_import(original.save(tmp_path / "net"), photos, *["--prune"] * prune)
    assert "show in no training photo: 1." in messages
    assert "`evaluate` overstates its accuracy" in messages
    assert "gets only 50% of the training photos right" in messages
    assert at.head.voting == ((0, 2) if prune else (0, 1, 2))


def test_an_untrained_class_layer_is_pointed_out_and_can_be_fitted(run_import, photos, tmp_path):
    original = Original("resnet18", 2, bias=True)
    original._classification.weight.normal_(1, 0.1)
    file = original.save(tmp_path / "net_pretrained")
    shutil.rmtree(photos / "test")
    shutil.copytree(photos, tmp_path / "broken")
    for photo in (tmp_path / "broken").glob("*/*/*"):
        photo.write_bytes(b"")
    assert "looks untrained" in run_import(file, tmp_path / "broken")[1]

    at, messages = run_import(file, photos, "--refit")
    assert "looks untrained" not in messages
    assert at.head.class_biases is None
    assert (at.head.weights > 0).sum(dim=0).max() <= 10
    assert torch.equal(at.index.scores.argmax(dim=1), at.index.labels)


def test_photos_that_do_not_fit_the_network_are_refused(run_import, photos, tmp_path):
    file = Original("resnet18", 3).save(tmp_path / "net")
    assert "has 3 classes, but the training photos have 2" in run_import(file, photos)[1]
    assert "has a grid of 28, not 13" in run_import(file, photos, "--grid", 13)[1]
    assert "There is no file" in run_import(tmp_path / "missing", photos)[1]
    shutil.rmtree(photos / "test")
    (photos / "train/11").mkdir()
    (photos / "train/11/empty.jpg").touch()
    assert "there is none of '11'" in run_import(file, photos)[1]


def test_features_too_large_to_store_are_refused(run_import, photos, tmp_path):
    state = Original("resnet18", 2).state()
    state["module._net.layer4.1.bn2.bias"] = torch.full((512,), 70_000.0)
    torch.save({"model_state_dict": state}, tmp_path / "net")
    shutil.rmtree(photos / "test")
    assert "pass 65,504" in run_import(tmp_path / "net", photos)[1]


def test_a_grid_that_nothing_tells_is_asked_for(run_import, photos, tmp_path):
    original = Original("convnext_tiny", 2, grid=13)
    min(photos.glob("train/*/*")).write_bytes(b"")
    at, messages = run_import(original.save(tmp_path / "net_trained"), photos)
    assert at is None
    assert "Of 3 training photos it gets" in messages
    assert "Pass --grid 26" in messages


@pytest.mark.parametrize(
    ("on_26", "on_13", "winner"),
    [(48, 38, 26), (38, 48, 13), (48, 39, None), (48, 48, None), (30, 5, None)],
)
def test_the_photos_decide_the_grid_only_beyond_doubt(on_26, on_13, winner):
    # Ten wins to none have a chance of 1 in 1,024.
    assert clear_winner({26: torch.arange(48) < on_26, 13: torch.arange(48) < on_13}) == winner


def test_class_folders_are_numbered_as_torchvision_numbers_them(tmp_path):
    for name in ("9", "10", "b", "B_a", "Ba", "e\u0301", "f"):
        (tmp_path / name / "nested").mkdir(parents=True)
        Image.new("RGB", (8, 8)).save(tmp_path / name / "nested" / "1.png")
    expected = [name.replace("e\u0301", "\xe9") for name in ImageFolder(tmp_path).classes]
    assert list(original_order(read_collection(tmp_path))) == expected


@pytest.mark.parametrize(
    ("layout", "folders"),
    [
        ("cub", {"Sooty Albatross": "003.Sooty_Albatross", "Crested Auklet": "005.Crested_Auklet"}),
        ("cars", dict.fromkeys(["Audi TTS Coupe", "Audi TT RS", "BMW M5", "smart"], "cars_train")),
        ("pets", dict.fromkeys(["Abyssinian", "Bengal", "american bulldog"], "images")),
        ("funnybirds", {"1": "1", "10": "10", "2": "2"}),
    ],
)
def test_published_layouts_are_numbered_as_the_originals_folders_sort(layout, folders):
    photos = [
        Photo("", Path("/set", folder, "1.jpg"), label, "train")
        for label, folder in reversed(folders.items())
    ]
    collection = Collection(layout, tuple(reversed(folders)), tuple(photos))
    assert original_order(collection) == tuple(folders)


def test_a_bundle_comes_back_with_its_edits_and_its_classes_are_matched_by_name(
    run_import, copy_workspace, creatures, photos, tmp_path
):
    source = local.open_version(Workspace(copy_workspace()), "creatures")
    first, second, third = sorted(source.head.voting, key=lambda p: -len(source.index.of(p)))[:3]
    labels = dict(zip(source.index.of(first).gallery.patches.tolist(), "AABB", strict=False))
    index = split(source.index, first, labels, SplitSettings()).index
    head = index.after(Edit(names={second: "wing"}, removed=frozenset([third]))).head
    source.export(tmp_path / "bundle")
    bundle = yoursprotop.load(tmp_path / "bundle")
    bundle.head, bundle.classes = head.for_classes(range(5, -1, -1)), source.classes[::-1]
    bundle.galleries = dict.fromkeys(head.listed, ())
    bundle.save(tmp_path / "edited")

    assert "The bundle lacks '10', '9'" in run_import(tmp_path / "edited", photos)[1]
    for folder in (creatures / "train").iterdir():
        (tmp_path / "few" / folder.name).mkdir(parents=True)
        shutil.copy(min(folder.iterdir()), tmp_path / "few" / folder.name)
    at, _ = run_import(tmp_path / "edited", tmp_path / "few")
    assert (at.head.names, at.head.removed) == ({second: "wing"}, {third})
    assert at.head.listed == head.listed
    for entry in at.model.catalog.photos["train"]:
        assert at.classes[entry.label] == Path(entry.name).parent.name
    photo = min((creatures / "test").glob("*/*"))
    assert at.predict(photo.read_bytes()) == bundle.predict(photo)
    assert bundle.predict(photo).label == photo.parent.name
