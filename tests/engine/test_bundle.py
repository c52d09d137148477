import json
import shutil

import pytest
import torch
from PIL import Image
from safetensors import safe_open
from safetensors.torch import load_file, save_file

import yoursprotop
from yoursprotop.errors import BadInput, Conflict
from yoursprotop.net.backbone import pixels_of
from yoursprotop.service import local
from yoursprotop.store.workspace import Workspace


@pytest.fixture(scope="module")
def bundle(copy_workspace, tmp_path_factory):
    workspace, file = copy_workspace(), tmp_path_factory.mktemp("bundle") / "model.safetensors"
    local.open_version(Workspace(workspace), "creatures").export(file)
    shutil.rmtree(workspace)
    return file


def rewritten(bundle, to, change):
    with safe_open(bundle, "pt") as opened:
        described = json.loads(opened.metadata()["yoursprotop"])
    change(described)
    save_file(load_file(bundle), to, {"yoursprotop": json.dumps(described)})
    return to


def test_a_bundle_is_a_module_that_predicts_and_explains_with_no_workspace(bundle, creatures):
    model, photo = yoursprotop.load(bundle), min((creatures / "train").glob("*/*"))
    prediction = model.predict(photo)
    assert isinstance(model, torch.nn.Module)
    assert prediction.label == photo.parent.name
    assert prediction == model.predict(photo.read_bytes()) == model.predict(Image.open(photo))
    scores = model(pixels_of(Image.open(photo))[None] / 255)
    assert scores.max().item() == pytest.approx(prediction.score, rel=1e-4)

    explanation = model.explain(str(photo))
    assert explanation.prediction == prediction
    assert len(explanation.picture.getcolors(2**24)) > 1000
    assert len(model.gallery(prediction.evidence[0].prototype)) == 5


def test_files_that_are_not_bundles_are_refused_by_name(bundle, tmp_path):
    torch.save({"weights": torch.zeros(1)}, tmp_path / "pickle.pt")
    save_file({"weights": torch.zeros(1)}, tmp_path / "other.safetensors")
    (tmp_path / "cut.safetensors").write_bytes(bundle.read_bytes()[:100_000])
    for file in [*tmp_path.iterdir(), tmp_path / "missing"]:
        with pytest.raises(BadInput, match=file.name):
            yoursprotop.load(file)


def test_a_bundle_from_a_newer_release_says_so(bundle, tmp_path):
    newer = rewritten(bundle, tmp_path / "newer", lambda described: described.update(format=99))
    with pytest.raises(Conflict, match="newer release"):
        yoursprotop.load(newer)


def test_a_bundle_names_an_architecture_and_never_a_place_to_load_from(bundle, tmp_path):
    elsewhere = f"local-dir:{tmp_path}"
    odd = rewritten(
        bundle, tmp_path / "odd", lambda d: d["backbone"].update(architecture=elsewhere)
    )
    with pytest.raises(BadInput, match="not one of timm's"):
        yoursprotop.load(odd)


@pytest.mark.parametrize(
    "change",
    [lambda d: d["classes"].pop(), lambda d: d["head"]["root"].pop()],
    ids=["classes", "kernels"],
)
def test_a_bundle_whose_tensors_do_not_fit_its_description_is_damaged(bundle, tmp_path, change):
    with pytest.raises(BadInput, match="damaged"):
        yoursprotop.load(rewritten(bundle, tmp_path / "odd", change))
