"""Batches of augmented photos, made on threads while the step before them trains."""

from collections import deque
from collections.abc import Generator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from random import Random

import numpy as np
import torch
from numpy.typing import NDArray
from PIL import Image
from torch import Tensor

from yoursprotop.data.collection import Box
from yoursprotop.data.display import in_pixels
from yoursprotop.training.extraction import MOST_THREADS, cropped
from yoursprotop.training.pipnet.recipe import Recipe
from yoursprotop.training.pipnet.schedule import Step
from yoursprotop.training.pipnet.views import two_views

BATCHES_AHEAD = 2


@dataclass(frozen=True)
class Example:
    picture: Path  # the display copy, which is upright and quick to decode
    label: int
    box: Box | None = None  # in fractions; all but pretraining sees this part alone


@dataclass(frozen=True)
class Batch:
    views: Tensor  # (photos, 2, 3, 224, 224) bytes
    labels: Tensor


def batches(
    examples: Sequence[Example], steps: Sequence[Step], recipe: Recipe
) -> Generator[Batch, None, None]:
    """Each step's batch, which follows from the seed and the step alone."""

    def views(row: int, step: Step) -> NDArray[np.uint8]:
        chance, box = Random(f"{recipe.seed}/{step.epoch}/{row}"), examples[row].box
        with Image.open(examples[row].picture) as photo:
            if step.phase == "pretraining":
                return two_views(photo, recipe.pretraining_augmentation, chance)
            inner = cropped(photo, in_pixels(box, photo)) if box else photo
            return two_views(inner, recipe.augmentation, chance)

    def gathered(pending: dict[int, Future[NDArray[np.uint8]]]) -> Batch:
        pixels = torch.from_numpy(np.stack([one.result() for one in pending.values()]))
        labels = torch.tensor([examples[row].label for row in pending])
        return Batch(pixels.permute(0, 1, 4, 2, 3), labels)

    # Pillow releases the interpreter's lock, and forked loaders would outlive a killed run with
    # its lock on the draft.
    workers = ThreadPoolExecutor(min(torch.get_num_threads(), MOST_THREADS), "load")
    ahead: deque[dict[int, Future[NDArray[np.uint8]]]] = deque()
    try:
        for step in steps:
            order = np.random.default_rng([recipe.seed, step.epoch]).permutation(len(examples))
            rows = order[step.place :: step.batches].tolist()
            ahead.append({row: workers.submit(views, row, step) for row in rows})
            if len(ahead) > BATCHES_AHEAD:
                yield gathered(ahead.popleft())
        yield from map(gathered, ahead)
    finally:
        workers.shutdown(cancel_futures=True)
