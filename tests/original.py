"""A PIP-Net as its authors describe it, made of torchvision's parts and none of ours."""

from functools import cache

import torch
from PIL import Image
from torch import nn
from torchvision import models, transforms

AS_INPUT = transforms.Compose(
    [
        transforms.Resize((224, 224)),
        transforms.ToTensor(),
        transforms.Normalize((0.485, 0.456, 0.406), (0.229, 0.224, 0.225)),
    ]
)


class Original(nn.Module):
    def __init__(self, architecture, classes, grid=28, kernels=0, bias=False):
        super().__init__()
        self.grid = grid
        self._net, width = _backbone(architecture)
        torch.manual_seed(1)
        layer = [nn.Conv2d(width, kernels, 1)] if kernels else []
        self._add_on = nn.Sequential(*layer, nn.Softmax(dim=1))
        self._classification = nn.Linear(kernels or width, classes, bias)
        self._multiplier = nn.Parameter(torch.tensor([2.0]))
        self._classification.normalization_multiplier = self._multiplier
        nn.init.normal_(self._classification.weight, std=0.3)  # half of them meet the ReLU
        if kernels:
            nn.init.normal_(layer[0].weight, std=width**-0.5)
            nn.init.normal_(layer[0].bias)
        if bias:
            nn.init.uniform_(self._classification.bias, 0.2, 1)
        self.eval().requires_grad_(False)

    def forward(self, photos):
        """The pooled activations and the scores of some files."""
        if hasattr(self._net, "features"):  # the cached network serves both grids
            self._net.features[4][1].stride = (1, 1) if self.grid == 26 else (2, 2)
        maps = self._net(torch.stack([AS_INPUT(Image.open(one).convert("RGB")) for one in photos]))
        assert maps.shape[-1] == self.grid
        pooled = self._add_on(maps).amax(dim=(2, 3))
        layer = self._classification
        present = torch.where(pooled < 0.1, 0, pooled)
        return pooled, nn.functional.linear(present, layer.weight.relu(), layer.bias)

    def state(self):
        return {f"module.{key}": tensor for key, tensor in self.state_dict().items()}

    def save(self, file):
        weight = nn.Parameter(torch.ones(2))
        optimiser = torch.optim.AdamW([weight])
        weight.sum().backward()
        optimiser.step()
        file.parent.mkdir(parents=True, exist_ok=True)
        saved = {"model_state_dict": self.state()}
        torch.save({**saved, "optimizer_net_state_dict": optimiser.state_dict()}, file)
        return file


@cache
@torch.no_grad()
def _backbone(architecture):
    """No norm, layer scale or statistic keeps its default, so that none can be lost unseen."""
    torch.manual_seed(0)
    whole = models.get_model(architecture)
    for name, tensor in whole.named_parameters():
        if name.endswith("bias"):
            tensor.normal_(std=0.05)
        elif tensor.ndim == 1 or name.endswith("layer_scale"):
            tensor.uniform_(0.5, 1.5)
    network = nn.Sequential()
    if architecture == "convnext_tiny":
        network.add_module("features", whole.features)
        whole.features[6][1].stride = (1, 1)
        whole.features[7][2].layer_scale *= 6  # decisive enough to pass the cut-off
        return network, 768

    for name, part in list(whole.named_children())[:-2]:
        network.add_module(name, part)
    for name, part in network.named_modules():
        if name.startswith(("layer3", "layer4")) and isinstance(part, nn.Conv2d):
            part.stride = (1, 1)
        if isinstance(part, nn.BatchNorm2d):
            part.momentum = 1.0
            if name.endswith("bn3"):
                part.weight *= 0.3  # or a deep random network is chaotic, rounding errors and all
    network(torch.randn(2, 3, 64, 64))
    return network, whole.fc.in_features
