"""The frozen timm network that turns a photo into a grid of patch features."""

import math
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self, cast

import numpy as np
import torch
from PIL import Image
from torch import Tensor, nn
from torch.nn import functional

from yoursprotop.errors import BadInput, Unavailable
from yoursprotop.files import Document
from yoursprotop.net.geometry import INPUT_SIZE

# A convolution that would halve a grid of this side or less loses its stride.
COARSE, FINE = 14, 28


class BackboneSpec(Document):
    """Enough to rebuild the network with no model hub."""

    architecture: str
    arguments: dict[str, Any]
    unstrided: tuple[str, ...]
    mean: tuple[float, float, float]
    std: tuple[float, float, float]
    grid: int
    width: int
    standardised: bool = True  # a PIP-Net's softmax takes the features as they come


def pixels_of(photo: Image.Image) -> Tensor:
    """The input as PIP-Net takes it: squeezed to a square, (3, 224, 224) bytes."""
    square = photo.resize((INPUT_SIZE, INPUT_SIZE), Image.Resampling.BILINEAR)
    return torch.from_numpy(np.array(square)).permute(2, 0, 1)


class Backbone(nn.Module):
    centre: Tensor
    mean: Tensor
    std: Tensor

    def __init__(self, spec: BackboneSpec, network: nn.Module) -> None:
        super().__init__()
        self.spec = spec
        self.network = network
        for name in spec.unstrided:
            setattr(network.get_submodule(name), "stride", (1, 1))  # noqa: B010
        self.register_buffer("centre", torch.zeros(spec.width))
        self.register_buffer("mean", torch.tensor(spec.mean).view(3, 1, 1), persistent=False)
        self.register_buffer("std", torch.tensor(spec.std).view(3, 1, 1), persistent=False)
        self.eval().requires_grad_(False)

    @classmethod
    def pretrained(cls, source: str) -> Self:
        """From a timm model's name on the hub, or a folder with its config and weights."""
        return cls._around(*_fetch(source), source, COARSE, standardised=True)

    @classmethod
    def pipnet(cls, source: str, *, fine: bool, pretrained: bool) -> Self:
        """As PIP-Net has it: the last stage's own output, on a grid of 26 or 28 if `fine`."""
        import timm

        fetched = _fetch(source) if pretrained else (timm.create_model(source, num_classes=0), {})
        return cls._around(*fetched, source, FINE if fine else COARSE, standardised=False)

    @classmethod
    def _around(
        cls,
        network: nn.Module,
        arguments: dict[str, Any],
        source: str,
        side: int,
        standardised: bool,
    ) -> Self:
        config: dict[str, Any] = getattr(network, "pretrained_cfg")  # noqa: B009
        unstrided, (_, width, grid, _) = _refine_grid(network.eval(), source, side)
        spec = BackboneSpec(
            architecture=config["architecture"],
            arguments=arguments,
            unstrided=unstrided,
            mean=config["mean"],
            std=config["std"],
            grid=grid,
            width=width,
            standardised=standardised,
        )
        return cls(spec, network)

    @classmethod
    def restore(cls, spec: BackboneSpec, tensors: Mapping[str, Tensor]) -> Self:
        import timm  # takes a second, which browsing and splitting need not wait for

        # timm reads a prefix such as "hf-hub:" as a place to fetch from; a file may not name one.
        if spec.architecture not in timm.list_models() or set(spec.arguments) - {"img_size"}:
            raise BadInput(f"The backbone {spec.architecture!r} is not one of timm's.")
        backbone = cls(spec, timm.create_model(spec.architecture, num_classes=0, **spec.arguments))
        backbone.load_state_dict(tensors)
        return backbone

    def raw(self, photos: Tensor) -> Tensor:
        """(photos, 3, 224, 224) in 0..1 -> (photos, cells, width), before standardising."""
        normalised = (photos - self.mean) / self.std
        precision = next(self.network.parameters()).dtype
        grid: Tensor = _last_map(
            self.network, normalised.to(precision, memory_format=torch.channels_last)
        )
        return grid.flatten(2).transpose(1, 2)

    def standardise(self, raw: Tensor) -> Tensor:
        """Centred features of one length, with a variance near 1 in each dimension."""
        if not self.spec.standardised:
            return raw.float()
        return functional.normalize(raw.float() - self.centre, dim=-1) * math.sqrt(raw.shape[-1])

    def forward(self, photos: Tensor) -> Tensor:
        return self.standardise(self.raw(photos))

    @torch.inference_mode()
    def see(self, photo: Image.Image) -> Tensor:
        """One upright photo's (cells, width) features."""
        features: Tensor = self(pixels_of(photo)[None].to(self.centre.device) / 255)
        return features.squeeze(0)


def _last_map(network: Any, photos: Tensor) -> Tensor:
    maps = network.forward_intermediates(photos, indices=1, norm=True, intermediates_only=True)
    return cast(Tensor, maps[0])


def _fetch(source: str) -> tuple[nn.Module, dict[str, Any]]:
    import timm

    if (Path(source) / "config.json").is_file():
        name = f"local-dir:{source}"
    elif source in timm.list_pretrained() or source in timm.list_models(pretrained=False):
        name = source
    else:
        raise BadInput(
            f"The backbone {source!r} is neither a pretrained timm model nor a folder with "
            "config.json and model.safetensors."
        )
    try:
        network = timm.create_model(name, pretrained=True, num_classes=0)
        if not hasattr(network, "patch_embed"):
            return network, {}
        # A transformer's position embeddings are resampled to our input as its weights load.
        arguments = {"img_size": INPUT_SIZE}
        return timm.create_model(
            name, pretrained=True, num_classes=0, img_size=INPUT_SIZE
        ), arguments
    except Exception as error:  # the hub, its HTTP client and the file readers each have their own
        raise Unavailable(
            f"The weights of {source} could not be loaded: {str(error).rstrip('.')}. With no "
            "network, pass --backbone a folder that holds the model's config.json and "
            "model.safetensors."
        ) from error


@torch.no_grad()
def _refine_grid(network: nn.Module, source: str, side: int) -> tuple[tuple[str, ...], torch.Size]:
    """As in PIP-Net, the convolutions that would halve the grid once more lose their stride."""
    if not hasattr(network, "forward_intermediates"):
        raise BadInput(f"The backbone {source} does not give a grid of features.")
    names = {module: name for name, module in network.named_modules()}
    late: list[str] = []

    def unstride(convolution: nn.Module, inputs: tuple[Tensor, ...]) -> None:
        if inputs[0].shape[-1] <= side:
            setattr(convolution, "stride", (1, 1))  # noqa: B010
            late.append(names[convolution])

    strided = [m for m in names if isinstance(m, nn.Conv2d) and m.stride == (2, 2)]
    hooks = [module.register_forward_pre_hook(unstride) for module in strided]
    blank = torch.zeros(1, 3, INPUT_SIZE, INPUT_SIZE)
    try:
        _last_map(network, blank)
    except RuntimeError:  # a shortcut that pools, for one, no longer fits the path beside it
        while late:
            setattr(network.get_submodule(late.pop()), "stride", (2, 2))  # noqa: B010
    for hook in hooks:
        hook.remove()
    try:
        return tuple(late), _last_map(network, blank).shape
    except (RuntimeError, AssertionError) as error:
        raise BadInput(f"The backbone {source} cannot take {INPUT_SIZE}-pixel photos.") from error
