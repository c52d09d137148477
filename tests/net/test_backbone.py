import pytest
import timm
import torch
from timm.models import save_for_hf

from yoursprotop.errors import BadInput
from yoursprotop.net.backbone import Backbone
from yoursprotop.net.formats import load_backbone, save_backbone


@pytest.mark.parametrize(
    ("architecture", "grid"),
    [("convnext_atto", 13), ("resnet18", 14), ("resnet10t", 7), ("vit_tiny_patch16_384", 14)],
)
def test_a_backbone_from_a_folder_gives_a_fine_grid_and_survives_saving(
    tmp_path, architecture, grid
):
    save_for_hf(timm.create_model(architecture), str(tmp_path), safe_serialization=True)
    backbone = Backbone.pretrained(str(tmp_path))
    backbone.centre = torch.full_like(backbone.centre, 0.1)
    photos = torch.rand(2, 3, 224, 224, generator=torch.Generator().manual_seed(0))
    features = backbone(photos)
    assert features.shape == (2, grid**2, backbone.spec.width)
    assert torch.allclose(features.square().mean(dim=-1), torch.tensor(1.0), atol=1e-4)

    save_backbone(tmp_path / "saved.safetensors", backbone)
    assert torch.equal(load_backbone(tmp_path / "saved.safetensors")(photos), features)


def test_an_unknown_backbone_is_named():
    with pytest.raises(BadInput, match="'convnext_teeny' is neither"):
        Backbone.pretrained("convnext_teeny")
