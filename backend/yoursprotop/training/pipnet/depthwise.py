"""A faster backward pass for ConvNeXt's depthwise convolutions on a processor.

Torch's own gradient for their 7 x 7 kernels takes a third of a training step. That gradient is
itself a depthwise convolution, of the input with the output's gradient, and those are quick.
"""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional


class Depthwise(nn.Conv2d):
    def forward(self, input: Tensor) -> Tensor:
        autocast = torch.is_autocast_enabled("cpu")
        precision = torch.get_autocast_dtype("cpu") if autocast else input.dtype
        output: Tensor = _Convolution.apply(input.to(precision), self.weight, self.bias)
        return output


def quicken_depthwise(network: nn.Module) -> None:
    """In place. The weights keep their names."""
    for layer in network.modules():
        if (
            type(layer) is nn.Conv2d
            and layer.groups == layer.in_channels == layer.out_channels
            and (layer.kernel_size, layer.padding) == ((7, 7), (3, 3))
            and layer.stride == layer.dilation == (1, 1)
            and layer.bias is not None
        ):
            layer.__class__ = Depthwise


def _convolve(input: Tensor, kernels: Tensor, bias: Tensor | None = None) -> Tensor:
    return functional.conv2d(input, kernels, bias, padding=3, groups=len(kernels))


class _Convolution(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, input: Tensor, kernels: Tensor, bias: Tensor) -> Tensor:
        kernels = kernels.to(input.dtype)
        context.save_for_backward(input, kernels)
        return _convolve(input, kernels, bias.to(input.dtype))

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        (input, kernels), (gradient,) = context.saved_tensors, gradients
        each = [
            _convolve(input[row : row + 1], gradient[row, :, None]) for row in range(len(input))
        ]
        return (
            _convolve(gradient, kernels.flip(2, 3)),
            torch.cat(each).sum(dim=0, dtype=torch.float32)[:, None],
            gradient.sum(dim=(0, 2, 3), dtype=torch.float32),
        )
