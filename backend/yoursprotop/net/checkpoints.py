"""The files that the original PIP-Net saves, read as a backbone and a head."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor

from yoursprotop.errors import BadInput
from yoursprotop.net.backbone import COARSE, Backbone
from yoursprotop.net.head import Head

Shapes = dict[str, tuple[int, ...]]

WEIGHTS, CLASS_BIASES = "_classification.weight", "_classification.bias"
KERNELS, KERNEL_BIASES = "_add_on.0.weight", "_add_on.0.bias"
# The class loss's exponent, under both of its names. No score depends on it.
EXPONENTS = ("_multiplier", "_classification.normalization_multiplier")

CONVNEXT = "convnext_tiny"
# By whether its blocks are bottlenecks, and by how many of them its third layer has.
RESNETS = {
    (False, 2): "resnet18",
    (False, 6): "resnet34",
    (True, 6): "resnet50",
    (True, 23): "resnet101",
    (True, 36): "resnet152",
}
CONVNEXT_GRIDS, RESNET_GRIDS = (26, 13), (28,)
# timm's names for the parts of a ConvNeXt block, and torchvision's.
BLOCK_PARTS = {
    "gamma": "layer_scale",
    "conv_dw": "block.0",
    "norm": "block.2",
    "mlp.fc1": "block.3",
    "mlp.fc2": "block.5",
}


@dataclass(frozen=True, eq=False)
class Checkpoint:
    architecture: str
    network: Mapping[str, Tensor]  # under timm's names
    head: Head

    @property
    def grids(self) -> tuple[int, ...]:
        """Those that it may have been trained on. Strides are not saved."""
        return CONVNEXT_GRIDS if self.architecture == CONVNEXT else RESNET_GRIDS

    def backbone(self, grid: int) -> Backbone:
        backbone = Backbone.pipnet(self.architecture, fine=grid > COARSE, pretrained=False)
        # Only ConvNeXt's final norm, which neither we nor PIP-Net use, keeps its initial values.
        backbone.network.load_state_dict({**backbone.network.state_dict(), **self.network})
        return backbone


def read_checkpoint(file: Path) -> Checkpoint:
    saved = _saved_tensors(file)
    architecture = _architecture(saved, file)
    network = _network_shapes(architecture)
    width = [shape for shape in network.values() if shape][-1][0]
    expected = {
        _original_name(name): (*shape, 1, 1) if name.endswith("gamma") else shape
        for name, shape in network.items()
    }
    _require_tensors(saved, expected | _head_shapes(saved, width, file), file)

    kernels = saved[KERNELS].float().flatten(1) if KERNELS in saved else torch.eye(width)
    head = Head.flat(
        kernels,
        saved.get(KERNEL_BIASES, torch.zeros(width)).float(),
        saved[WEIGHTS].float().relu().T.contiguous(),
        saved[CLASS_BIASES].float() if CLASS_BIASES in saved else None,
    )
    tensors = {name: saved[_original_name(name)].reshape(shape) for name, shape in network.items()}
    return Checkpoint(architecture, tensors, head)


def recorded_grid(file: Path) -> int | None:
    """From the arguments that a run logs, if the file still lies in that run's folder."""
    folder = file.resolve().parent
    arguments = folder.parent / "metadata" / "args.txt"
    if folder.name != "checkpoints" or not arguments.is_file():
        return None
    found = re.search(rb"^net: 'convnext_tiny_(13|26)'", arguments.read_bytes(), re.MULTILINE)
    return int(found[1]) if found else None


def looks_untrained(head: Head) -> bool:
    """Whether the class weights are still their first draw, from normal(1, 0.1)."""
    return bool(abs(head.weights.mean() - 1) < 0.05 and 0.05 < head.weights.std() < 0.15)


def _saved_tensors(file: Path) -> dict[str, Tensor]:
    try:
        content = torch.load(file, map_location="cpu", weights_only=True)
    except Exception as error:  # torch has no one exception for a file that it cannot read
        raise BadInput(
            f"{file} is neither a PIP-Net checkpoint nor a bundle, or it is damaged. A pickle that "
            "holds anything but tensors and plain values is not opened, since it could run code."
        ) from error
    state = content.get("model_state_dict") if isinstance(content, dict) else None
    if not isinstance(state, dict):
        raise BadInput(f"{file} is not a PIP-Net checkpoint: it has no model_state_dict.")
    for key, value in state.items():
        if not isinstance(value, Tensor) or not _is_plain(value):
            raise BadInput(f"In {file}, {key} is not a dense tensor of real numbers.")
    return {str(key).removeprefix("module."): value.detach() for key, value in state.items()}


def _is_plain(tensor: Tensor) -> bool:
    numbers = (torch.half, torch.bfloat16, torch.float, torch.double, torch.long)
    return tensor.layout == torch.strided and tensor.is_cpu and tensor.dtype in numbers


def _architecture(saved: Mapping[str, Tensor], file: Path) -> str:
    if any(key.startswith("_net.features.") for key in saved):
        return CONVNEXT
    blocks = {key.split(".")[2] for key in saved if key.startswith("_net.layer3.")}
    bottlenecks = any(".conv3." in key for key in saved)
    if resnet := RESNETS.get((bottlenecks, len(blocks))):
        return resnet
    raise BadInput(
        f"The keys under module._net in {file} are not those of a PIP-Net's backbone: "
        f"{', '.join([CONVNEXT, *RESNETS.values()])}."
    )


def _network_shapes(architecture: str) -> Shapes:
    import timm

    with torch.device("meta"):
        state = timm.create_model(architecture, num_classes=0).state_dict()
    return {name: tuple(one.shape) for name, one in state.items() if not name.startswith("head.")}


def _original_name(name: str) -> str:
    """A timm key as PIP-Net has it. torchvision's ConvNeXt alternates downsampling and stages."""
    match name.split("."):
        case ["stem", *rest]:
            parts = ["features.0", *rest]
        case ["stages", stage, "downsample", *rest]:
            parts = [f"features.{2 * int(stage)}", *rest]
        case ["stages", stage, "blocks", block, *rest]:
            part = re.sub("|".join(BLOCK_PARTS), lambda ours: BLOCK_PARTS[ours[0]], ".".join(rest))
            parts = [f"features.{2 * int(stage) + 1}", block, part]
        case _:
            parts = [name]
    return ".".join(["_net", *parts])


def _head_shapes(saved: Mapping[str, Tensor], width: int, file: Path) -> Shapes:
    if WEIGHTS not in saved or saved[WEIGHTS].ndim != 2 or not saved[WEIGHTS].numel():
        raise BadInput(f"{file} has no module.{WEIGHTS} of classes by prototypes.")
    classes, prototypes = saved[WEIGHTS].shape
    shapes: Shapes = {WEIGHTS: (classes, width)}
    if KERNELS in saved or KERNEL_BIASES in saved:
        shapes = {
            WEIGHTS: (classes, prototypes),
            KERNELS: (prototypes, width, 1, 1),
            KERNEL_BIASES: (prototypes,),
        }
    optional = {CLASS_BIASES: (classes,), **dict.fromkeys(EXPONENTS, (1,))}
    return shapes | {key: shape for key, shape in optional.items() if key in saved}


def _require_tensors(saved: Mapping[str, Tensor], expected: Shapes, file: Path) -> None:
    shapes = {key: tuple(tensor.shape) for key, tensor in saved.items()}
    _refuse(file, [f"{key} is missing" for key in expected if key not in saved])
    _refuse(file, [f"{key} is unknown" for key in saved if key not in expected])
    misshapen = [key for key in saved if shapes[key] != expected[key]]
    _refuse(file, [f"{key} has the shape {shapes[key]}, not {expected[key]}" for key in misshapen])
    undefined = [key for key, tensor in saved.items() if not tensor.float().isfinite().all()]
    _refuse(file, [f"{key} holds NaN or infinity" for key in undefined])


def _refuse(file: Path, faults: Sequence[str]) -> None:
    if faults:
        more = f", and {len(faults) - 1} more like it" if faults[1:] else ""
        raise BadInput(f"{file} is not a usable PIP-Net checkpoint: module.{faults[0]}{more}.")
