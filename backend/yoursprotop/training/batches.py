"""The order in which a fit sees its photos."""

import math
from collections.abc import Iterator

import torch
from torch import Tensor


def batches(photos: int, size: int, seed: torch.Generator) -> Iterator[Tensor]:
    """Shuffled rows, epoch after epoch."""
    while True:
        yield from torch.randperm(photos, generator=seed).tensor_split(math.ceil(photos / size))
