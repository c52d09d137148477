"""The memory-mapped store of patch features: (photos, cells, width) in float16."""

import math
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from yoursprotop.files import publishing

# A chunk and what is computed from it should stay in the processor's cache.
CHUNK_PATCHES = 2048


def write_features(path: Path, shape: tuple[int, int, int], photos: Iterable[Tensor]) -> None:
    """Stream each photo's features to a NumPy file, holding one photo at a time."""
    header = {"descr": "<f2", "fortran_order": False, "shape": shape}
    with publishing(path) as scratch, scratch.open("wb") as file:
        np.lib.format.write_array_header_1_0(file, header)
        for features in photos:
            file.write(features.half().contiguous().numpy().data)


def open_features(path: Path) -> Tensor:
    # Torch has no read-only tensors. A private mapping would be safe against stray writes, but
    # Linux refuses one that is larger than its memory.
    return torch.from_numpy(np.load(path, mmap_mode="r+"))


def chunks(features: Tensor, device: torch.device) -> Iterator[tuple[int, Tensor]]:
    """Whole photos in float32, each chunk with the row of its first photo.

    A chunk overwrites the last. With new memory for each, the small results that a caller keeps
    would break up the heap, until it grew as large as the features.
    """
    size = math.ceil(CHUNK_PATCHES / features.shape[1])
    buffer = torch.empty(size, *features.shape[1:], device=device)
    for start in range(0, len(features), size):
        some = features[start : start + size].to(device)
        yield start, buffer[: len(some)].copy_(some)
