"""The network while it trains, and which of its parts each phase may change."""

import copy

import torch
from timm.models import ConvNeXt, ResNet
from torch import Tensor, nn
from torch.nn import functional

from yoursprotop.errors import BadInput
from yoursprotop.net.backbone import Backbone
from yoursprotop.net.head import Head
from yoursprotop.schemas.training import Phase


class PipNet(nn.Module):
    def __init__(self, backbone: Backbone, classes: int, prototypes: int | None, seed: int) -> None:
        """With no number of `prototypes`, each of the backbone's channels is one."""
        super().__init__()
        chance, width = torch.Generator().manual_seed(seed), backbone.spec.width
        self.backbone = copy.deepcopy(backbone)
        self.kernels = None if prototypes is None else nn.Linear(width, prototypes)
        if self.kernels is not None:
            nn.init.xavier_uniform_(self.kernels.weight, generator=chance)
            nn.init.zeros_(self.kernels.bias)
        weights = torch.empty(prototypes or width, classes).normal_(1, 0.1, generator=chance)
        self.weights = nn.Parameter(weights)

    def activations(self, photos: Tensor, mixed_precision: bool) -> Tensor:
        """(photos, 3, 224, 224) bytes -> (photos, cells, prototypes), in float32."""
        with torch.autocast(photos.device.type, torch.bfloat16, enabled=mixed_precision):
            features = self.backbone.raw(photos / 255)
        logits: Tensor = (
            features.float() if self.kernels is None else self.kernels(features.float())
        )
        return logits.softmax(dim=-1)

    def scores(self, pooled: Tensor) -> Tensor:
        # A weight at zero gets no gradient through the ReLU, so it stays there.
        return pooled @ functional.relu(self.weights)

    def enter(self, phase: Phase) -> None:
        early, last = stages(self.backbone)
        self.train().requires_grad_(False)
        self.weights.requires_grad_(phase != "pretraining")
        if phase != "class weights":
            for part in filter(None, (*last, self.kernels)):
                part.requires_grad_()
        if phase == "whole network":
            for part in early:
                part.requires_grad_()

    def head(self) -> Head:
        weights = self.weights.detach().cpu()
        if self.kernels is None:
            return Head.flat(torch.eye(len(weights)), torch.zeros(len(weights)), weights)
        return Head.flat(
            self.kernels.weight.detach().cpu(), self.kernels.bias.detach().cpu(), weights
        )


def stages(backbone: Backbone) -> tuple[list[nn.Module], list[nn.Module]]:
    """The stages that train late in a run, and those that train from its start."""
    network = backbone.network
    if isinstance(network, ConvNeXt):
        return [network.stem, *network.stages[:-1]], [network.stages[-1]]
    if isinstance(network, ResNet):
        return [network.get_submodule("layer2")], [network.get_submodule(f"layer{n}") for n in "34"]
    raise BadInput(
        f"Training needs a ConvNeXt or a ResNet, and {backbone.spec.architecture} is neither. "
        "`yoursprotop fit` takes any backbone."
    )
