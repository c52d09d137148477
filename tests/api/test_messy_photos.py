"""A collection as people have it gives the model of its clean twin, by `fit` and by upload."""

import io
import json
import shutil
import sys
import unicodedata

import numpy as np
import pytest
import torch
from PIL import Image

from tests.calls import zipped
from tests.conftest import BACKBONE
from yoursprotop.cli.main import main
from yoursprotop.data.folder import ModelFolder
from yoursprotop.net.features import open_features
from yoursprotop.service import local
from yoursprotop.store.workspace import Workspace

CLASSES = ["lone", "mésange bleue", "猫"]
LABELS = [0, 1, 1, 1, 2, 2, 2, 1, 1]  # one class has one photo, and two are never tested
SPLITS = ["train"] * 7 + ["test"] * 2
SKIPPED = {"Test/copy.jpg", "Train/cut.jpg", "Train/empty.jpg", "gone", "sample_submission.csv"}


def saved(picture, format="PNG", **options):
    file = io.BytesIO()
    picture.save(file, format, **options)
    return file.getvalue()


def disguises(pictures):
    """Each picture in another kind of file, none of which loses a pixel."""
    sideways = Image.Exif()
    sideways[0x0112] = 6
    deep = np.asarray(pictures[3].convert("L")).astype(np.uint16) * 257
    return [
        saved(pictures[0].convert("L")),
        saved(pictures[1].convert("L"), "GIF"),
        saved(pictures[2].convert("RGBA")),
        saved(Image.fromarray(deep)),
        saved(pictures[4].convert("CMYK"), "TIFF"),
        saved(pictures[5], "WEBP", lossless=True),
        saved(pictures[6].rotate(90, expand=True), exif=sideways),
        saved(pictures[7], "BMP"),
        saved(pictures[8]),
    ]


@pytest.fixture(scope="module")
def twins(creatures):
    pictures = [Image.open(path).resize((96, 64)) for path in sorted(creatures.glob("test/*/*"))]
    pictures[:4] = (picture.convert("L").convert("RGB") for picture in pictures[:4])
    pictures[8] = pictures[8].resize((20, 20))
    clean, messy, rows = {}, {}, []
    for n, content in enumerate(disguises(pictures)):
        label, split = CLASSES[LABELS[n]], SPLITS[n]
        clean[f"{split}/{label}/{n}.png"] = saved(pictures[n], compress_level=1)
        messy[unicodedata.normalize("NFD", f"{split.title()}/été {n}.JPG")] = content
        rows.append(f"été {n};{label}")
    messy["Test/copy.jpg"] = messy[min(name for name in messy if name.startswith("Train"))]
    messy["Train/cut.jpg"] = saved(pictures[9], "JPEG")[:-200]
    rows += ["copy;lone", "cut;猫", ";", "empty;猫", "gone;猫"]
    table = "\r\n".join(["\ufeffOur birds;", ";", "Image ID;SPECIES", *reversed(rows)])
    messy["Labels.csv"] = table.encode()
    messy["sample_submission.csv"] = b"id,label\ncopy,0\n"
    messy |= dict.fromkeys(["Train/empty.jpg", "Train/Thumbs.db", ".DS_Store"], b"")
    messy = {f"My birds/{name}": content for name, content in messy.items()}
    return clean, messy | {"__MACOSX/My birds/._Labels.csv": b"?"}


@pytest.fixture(scope="module")
def fitted(twins, tmp_path_factory):
    """A copy of the workspace in which both were fitted. It and the photos are gone."""
    first = tmp_path_factory.mktemp("first")
    for name, files in zip(("clean", "messy"), twins, strict=True):
        for file, content in files.items():
            (first / name / file).parent.mkdir(parents=True, exist_ok=True)
            (first / name / file).write_bytes(content)
        run("fit", first / name, "--name", name, "--backbone", BACKBONE, "--workspace", first / "w")
    copy = shutil.copytree(first / "w", tmp_path_factory.mktemp("second") / "mes modèles #1?")
    shutil.rmtree(first)
    return copy


def run(*arguments):
    with pytest.MonkeyPatch.context() as patch, pytest.raises(SystemExit) as ending:
        patch.setattr(sys, "argv", ["yoursprotop", *map(str, arguments), "--json"])
        main()
    assert ending.value.code == 0


def model(workspace, name):
    return local.open_version(Workspace(workspace), name).model.folder


def assert_twins(messy, clean):
    catalog, expected = messy.read_catalog(), clean.read_catalog()
    assert list(catalog.classes) == CLASSES
    assert {one.photo for one in catalog.skipped} == SKIPPED
    for split, labels in (("train", LABELS[:7]), ("test", LABELS[7:])):
        assert [entry.label for entry in catalog.photos[split]] == labels
        for one, twin in zip(catalog.photos[split], expected.photos[split], strict=True):
            assert messy.photo(one.digest).read_bytes() == clean.photo(twin.digest).read_bytes()
        # Batches are made up differently, which can change the last digits.
        features = (open_features(folder.features(split)) for folder in (messy, clean))
        torch.testing.assert_close(*features, atol=0.02, rtol=0.02)


def test_fit_makes_the_same_model_of_messy_photos(fitted):
    assert_twins(model(fitted, "messy"), model(fitted, "clean"))


def test_an_upload_makes_the_same_model_of_messy_photos(server, owner, twins, fitted):
    job = owner("POST", "/models", params={"name": "messy", "wait": 300}, content=zipped(twins[1]))
    assert job["state"] == "done", job
    uploaded = ModelFolder(server.workspace / "models" / job["result"]["model"])
    assert_twins(uploaded, model(fitted, "clean"))
    assert owner.http.delete("/models/messy").status_code == 204


def test_a_copied_workspace_works_without_its_photos_or_its_original(fitted, creatures, capsys):
    photo, bundle = min(creatures.glob("test/*/*")), fitted.parent / "messy.safetensors"
    run("evaluate", "messy", "--workspace", fitted)
    assert json.loads(capsys.readouterr().out)["test_photos"] == 2
    run("explain", "messy", photo, "--out", fitted.parent, "--workspace", fitted)
    (explained,) = json.loads(capsys.readouterr().out)["items"]
    assert Image.open(explained["picture"]).format == "PNG"
    run("export", "messy", bundle, "--workspace", fitted)
    assert bundle.is_file()
