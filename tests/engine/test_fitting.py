import shutil

import pytest
import torch
from PIL import Image

from tests.conftest import BACKBONE
from yoursprotop.engine.stored import View
from yoursprotop.errors import BadInput, Conflict
from yoursprotop.service import local, models
from yoursprotop.store.workspace import Workspace
from yoursprotop.training import extraction


@pytest.fixture
def photos(tmp_path, creatures):
    """Two classes of five photos, with no train and test folders."""
    for label, source in zip("ab", sorted((creatures / "train").iterdir()), strict=False):
        (tmp_path / "photos" / label).mkdir(parents=True)
        for number, photo in enumerate(sorted(source.iterdir())[:5]):
            shutil.copy(photo, tmp_path / "photos" / label / f"{number}.jpg")
    return tmp_path / "photos"


@pytest.fixture
def workspace(tmp_path):
    return Workspace(tmp_path / "workspace")


def fitted(workspace, photos, name="model", **options):
    result = local.fit(workspace, photos, name, BACKBONE, **options)
    return result, local.open_version(workspace, name)


def test_the_model_learns_the_creatures_with_few_prototypes(copy_workspace):
    at = local.open_version(Workspace(copy_workspace()), "creatures")
    metrics = at.metrics()
    assert metrics.accuracy >= 0.75  # chance is 1 in 6
    assert (at.head.weights >= 0).all()
    assert (at.head.weights > 0).sum(dim=0).max() <= 10
    assert metrics.purity is None
    assert 0.1 < metrics.pattern_purity <= 1


def test_unreadable_files_are_named_and_change_nothing_else(workspace, photos):
    _, clean = fitted(workspace, photos, "clean")
    (photos / "a" / "empty.jpg").touch()
    (photos / "b" / "notes.txt").write_text("not a photo")
    (photos / "c").mkdir()
    (photos / "c" / "cut.jpg").write_bytes((photos / "a" / "0.jpg").read_bytes()[:3000])
    result, messy = fitted(workspace, photos, "messy")
    assert {one.photo: one.reason.split(" (")[0] for one in result.skipped} == {
        "a/empty.jpg": "The file is empty.",
        "b/notes.txt": "The file is not a picture",
        "c/cut.jpg": "The picture is truncated or damaged.",
    }
    assert (result.photos, result.classes) == (10, ["a", "b"])
    assert messy.model.catalog.photos == clean.model.catalog.photos
    assert torch.equal(messy.head.weights, clean.head.weights)


def test_a_photo_turned_by_its_exif_tag_is_seen_and_shown_upright(workspace, photos):
    upright = Image.open(photos / "a" / "0.jpg").resize((300, 200))
    upright.save(photos / "a" / "0.jpg", "PNG")
    exif = Image.Exif()
    exif[0x0112], exif[0x010E] = 6, "my home address"
    upright.rotate(90, expand=True).save(photos / "a" / "turned.JPG", "PNG", exif=exif)
    _, at = fitted(workspace, photos)
    seen = {
        entry.name: (at.model.features(View(split))[row], at.model.folder.photo(entry.digest))
        for split, entries in at.model.catalog.photos.items()
        for row, entry in enumerate(entries)
    }
    (features, shown), (turned_features, turned_shown) = seen["a/0.jpg"], seen["a/turned.JPG"]
    assert torch.equal(features, turned_features)
    assert shown.read_bytes() == turned_shown.read_bytes()


def test_the_test_photos_have_no_part_in_the_fit(workspace, photos):
    _, first = fitted(workspace, photos, "first")
    for entry in first.model.catalog.photos["test"]:
        Image.open(photos / entry.name).rotate(180).save(photos / entry.name)
    _, second = fitted(workspace, photos, "second")
    assert not torch.equal(*(at.model.features(View("test")) for at in (first, second)))
    assert torch.equal(first.model.backbone.centre, second.model.backbone.centre)
    assert torch.equal(first.head.root.kernels, second.head.root.kernels)
    assert torch.equal(first.head.weights, second.head.weights)


def test_a_test_photo_that_is_also_a_training_photo_is_not_scored(workspace, photos, tmp_path):
    shutil.copytree(photos, tmp_path / "leaky" / "train")
    (tmp_path / "leaky" / "test" / "a").mkdir(parents=True)
    shutil.copy(photos / "a" / "1.jpg", tmp_path / "leaky" / "test" / "a" / "copy.jpg")
    result, at = fitted(workspace, tmp_path / "leaky")
    assert "training photo train/a/1.jpg" in result.skipped[0].reason
    assert (at.metrics().accuracy, at.metrics().test_photos) == (None, 0)


def test_an_interrupted_fit_resumes_and_rereads_only_what_changed(workspace, photos, monkeypatch):
    monkeypatch.setattr(extraction, "SHARD_PHOTOS", 2)

    def interrupt(stage, done, total):
        if stage == "Reading photos" and done == 8:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        fitted(workspace, photos, report=interrupt)
    assert models.models(workspace) == []

    Image.open(photos / "a" / "0.jpg").rotate(180).save(photos / "a" / "0.jpg")
    (workspace.draft("model").path / ".half-written.npy").touch()
    opened, real = [], extraction.open_upright
    monkeypatch.setattr(extraction, "open_upright", lambda data: opened.append(1) or real(data))
    _, resumed = fitted(workspace, photos)
    assert not list(resumed.model.folder.path.rglob(".*"))
    assert len(opened) == 2 + 4  # the changed shard, and the two that were not saved
    assert torch.equal(resumed.head.weights, fitted(workspace, photos, "whole")[1].head.weights)


def test_one_readable_class_is_refused_and_leaves_the_name_free(workspace, photos):
    for photo in (photos / "b").iterdir():
        photo.write_bytes(b"")
    with pytest.raises(BadInput, match=r"at least 2 classes; found 1\. 5 files were skipped"):
        fitted(workspace, photos)
    models.require_free_name(workspace, "model")


def test_a_name_already_taken_is_refused_and_the_model_stays(copy_workspace, photos):
    workspace = Workspace(copy_workspace())
    with pytest.raises(Conflict, match="'creatures' is already taken"):
        fitted(workspace, photos, "creatures")
    assert len(local.open_version(workspace, "creatures").classes) == 6
