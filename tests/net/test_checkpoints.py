import os

import pytest
import torch
from PIL import Image

from tests.original import Original
from yoursprotop.errors import BadInput
from yoursprotop.net.checkpoints import looks_untrained, read_checkpoint, recorded_grid


@pytest.mark.parametrize(
    ("architecture", "grid", "kernels", "bias"),
    [
        ("convnext_tiny", 26, 0, False),
        ("convnext_tiny", 13, 40, True),
        ("resnet50", 28, 0, True),
        ("resnet18", 28, 40, False),
    ],
)
def test_a_checkpoint_gives_the_originals_pooled_activations_and_scores(
    creatures, tmp_path, architecture, grid, kernels, bias
):
    photo = tmp_path / "wide.png"
    Image.open(min((creatures / "train").glob("*/*"))).resize((310, 190)).save(photo)
    original = Original(architecture, 5, grid, kernels, bias)
    (pooled,), (scores,) = original([photo])
    assert ((pooled > 0.1) & (pooled < 0.9)).sum() >= 3  # where a wrong feature would show

    checkpoint = read_checkpoint(original.save(tmp_path / "net_trained"))
    (tmp_path / "net_trained").unlink()
    features = checkpoint.backbone(grid).see(Image.open(photo))
    assert (checkpoint.head.activations(features).amax(dim=0) - pooled).abs().max() < 1e-4
    assert (checkpoint.head.scores(features) - scores).abs().max() < 1e-4
    assert not looks_untrained(checkpoint.head)


@pytest.mark.parametrize(
    ("key", "value", "message"),
    [
        ("_net.layer2.1.bn1.running_var", None, "layer2.1.bn1.running_var is missing"),
        ("_add_on.0.bias", None, "_add_on.0.bias is missing"),
        ("_classification.weight", None, "no module._classification.weight"),
        ("_net.fc.weight", torch.ones(1), "fc.weight is unknown"),
        ("_net.layer3.2.conv1.weight", torch.ones(1), "not those of a PIP-Net's backbone"),
        ("_net.bn1.bias", torch.ones(1, 64), r"bn1.bias has the shape \(1, 64\), not \(64,\)"),
        ("_classification.bias", torch.ones(4), r"bias has the shape \(4,\), not \(3,\)"),
        ("_classification.weight", torch.ones(3, 7), r"\(8, 512, 1, 1\), not \(7, 512, 1, 1\)"),
        ("_multiplier", torch.tensor([torch.nan]), "_multiplier holds NaN"),
        ("_multiplier", 2.0, "_multiplier is not a dense tensor"),
    ],
)
def test_a_wrong_key_or_shape_is_refused_by_name(tmp_path, key, value, message):
    state = Original("resnet18", 3, kernels=8).state() | {f"module.{key}": value}
    # Each tensor is one number seen many times, so that the file is small.
    state = {
        name: one.flatten()[0].clone().expand(one.shape) if torch.is_tensor(one) else one
        for name, one in state.items()
        if one is not None
    }
    torch.save({"model_state_dict": state}, tmp_path / "net")
    with pytest.raises(BadInput, match=message):
        read_checkpoint(tmp_path / "net")


def test_a_pickle_cannot_run_code(tmp_path):
    class MakesAFolder:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    torch.save({"model_state_dict": {}, "args": MakesAFolder()}, tmp_path / "net")
    with pytest.raises(BadInput, match="could run code"):
        read_checkpoint(tmp_path / "net")
    assert not (tmp_path / "ran").exists()


def test_other_files_are_refused_by_name(tmp_path):
    torch.save({"weights": torch.zeros(1000)}, tmp_path / "other")
    torch.save([1, 2], tmp_path / "list")
    (tmp_path / "cut").write_bytes((tmp_path / "other").read_bytes()[:2000])
    (tmp_path / "page").write_text("<html>Sign in to download</html>")
    (tmp_path / "empty").touch()
    for file in tmp_path.iterdir():
        with pytest.raises(BadInput, match=f"{file.name} is n"):
            read_checkpoint(file)


def test_the_grid_is_read_from_the_folder_of_the_checkpoints_own_run(tmp_path):
    assert recorded_grid(tmp_path / "checkpoints/net_trained") is None
    (tmp_path / "metadata").mkdir()
    (tmp_path / "metadata/args.txt").write_text(
        "state_dict_dir_net: 'convnext_tiny_26'\nnet: 'convnext_tiny_13'\nbatch_size: 64\n"
    )
    assert recorded_grid(tmp_path / "checkpoints/net_trained") == 13
    assert recorded_grid(tmp_path / "downloads/net_trained") is None
