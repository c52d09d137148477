"""A first softmax in closed form: each kernel asks for one part, with the look of one class."""

from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional

from yoursprotop.net.features import chunks
from yoursprotop.training.foreground import Foreground
from yoursprotop.training.linear import scatter_of, spherical_kmeans, whitener
from yoursprotop.training.parts import Parts


@dataclass(frozen=True)
class FirstKernels:
    temperature: float = 12.0  # a kernel's logit on a typical patch of its part
    ridge: float = 2.0
    class_lead: float = 4.0  # what its logit loses on a photo of another class
    class_ridge: float = 0.3
    sinks: int = 32  # kernels with no class weight, which soak up the background
    most_background: float = 0.4  # the foreground score up to which a patch may seed a sink
    threshold: float = 0.8  # the constant sink's logit, as a share of the temperature


Affine = tuple[Tensor, Tensor]  # kernels (count, width) and biases (count,)


def part_kernels(parts: Parts, looks: Affine, settings: FirstKernels) -> Affine:
    directions, offsets = (column[parts.owners] * settings.class_lead for column in looks)
    return _matching(parts.means, parts, settings) + directions, offsets - settings.class_lead


def sink_kernels(
    photos: Tensor,
    foreground: Foreground,
    parts: Parts,
    settings: FirstKernels,
    seed: torch.Generator,
) -> Affine:
    """Clusters of the background, and a constant that takes what resembles nothing.

    Against a constant, a prototype peaks where it matches best, and not merely where its rivals
    are weakest.
    """
    patches = photos.flatten(0, 1)[::5]
    scores = foreground(patches)
    background = patches[scores <= scores.min().clamp(min=settings.most_background)]
    kernels = _matching(spherical_kmeans(background, settings.sinks, seed), parts, settings)
    level = settings.threshold * settings.temperature
    biases = functional.pad(torch.zeros_like(kernels[:, 0]), (0, 1), value=level)
    return functional.pad(kernels, (0, 0, 0, 1)), biases


def class_looks(
    features: Tensor, labels: Tensor, classes: int, foreground: Foreground, ridge: float
) -> Affine:
    """A ridge classifier on each photo's mean object patch: 1 for its class, 0 for the others."""
    device = foreground.direction.device
    pooled = torch.cat([object_means(chunk, foreground) for _, chunk in chunks(features, device)])
    centre, own = pooled.mean(dim=0), labels.to(device)
    centred = pooled - centre
    sums = torch.zeros(classes, len(centre), device=device).index_add(0, own, centred)
    counts = own.bincount(minlength=classes).clamp(min=1)[:, None]
    directions = sums / counts @ whitener(scatter_of(centred), ridge)
    # Each class on its own scale, so that a rare one is not drowned.
    directions /= (directions * sums / counts).sum(dim=1, keepdim=True).clamp(min=1e-12)
    directions *= 1 - counts / len(own)
    return directions, counts[:, 0] / len(own) - directions @ centre


def object_means(photos: Tensor, foreground: Foreground) -> Tensor:
    """(photos, cells, width) -> (photos, width)."""
    on_object = (foreground(photos) > 0.5).float()
    return (on_object[:, None] @ photos)[:, 0] / (on_object.sum(dim=1, keepdim=True) + 1)


def _matching(targets: Tensor, parts: Parts, settings: FirstKernels) -> Tensor:
    """Kernels of one length in the whitened space, so that none wins a patch by its size."""
    metric = whitener(parts.scatter, settings.ridge)

    def lengths(vectors: Tensor) -> Tensor:
        return (vectors @ metric * vectors).sum(dim=1, keepdim=True).sqrt().clamp(min=1e-6)

    typical = lengths(parts.means).mean()
    return targets @ metric / lengths(targets) * settings.temperature / typical
