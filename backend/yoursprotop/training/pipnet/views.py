"""Two views of a photo: one geometry, so that their patches correspond, and two colourings."""

import math
from collections.abc import Callable
from random import Random

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageEnhance, ImageOps

from yoursprotop.net.geometry import INPUT_SIZE
from yoursprotop.training.pipnet.recipe import Augmentation

MOST_SHEAR = 0.5
MOST_SHIFT = 16  # pixels
MOST_ROTATION = 60  # degrees
LEAST_AREA = 0.95
MOST_COLOUR_CHANGE = 0.5
SMOOTH = Image.Resampling.BILINEAR


def two_views(photo: Image.Image, settings: Augmentation, chance: Random) -> NDArray[np.uint8]:
    """(2, 224, 224, 3) bytes. Nothing but `chance` is drawn from, so any thread gives the same."""
    shared = _warped(photo.resize((settings.resize, settings.resize), SMOOTH), chance)
    if chance.random() < 0.5:
        shared = ImageOps.mirror(shared)
    shared = _trimmed(shared, settings.shared_crop, chance)
    return np.stack([_cut(_recoloured(shared, settings, chance), chance) for _ in range(2)])


def _warped(square: Image.Image, chance: Random) -> Image.Image:
    strength = chance.uniform(-1, 1)
    shear, shift = strength * MOST_SHEAR, round(strength * MOST_SHIFT)
    matrix = chance.choice(
        [
            (1, shear, 0, 0, 1, 0),
            (1, 0, 0, shear, 1, 0),
            (1, 0, shift, 0, 1, 0),
            (1, 0, 0, 0, 1, shift),
            None,
        ]
    )
    if matrix is None:
        return square.rotate(strength * MOST_ROTATION, SMOOTH)
    return square.transform(square.size, Image.Transform.AFFINE, matrix, SMOOTH)


def _trimmed(square: Image.Image, size: int, chance: Random) -> Image.Image:
    area = chance.uniform(LEAST_AREA, 1)
    share = math.exp(chance.uniform(math.log(area), 0))  # of the width; the height has the rest
    width, height = square.width * share, square.height * min(1, area / share)
    left, top = chance.uniform(0, square.width - width), chance.uniform(0, square.height - height)
    box = left, top, min(left + width, square.width), min(top + height, square.height)
    return square.resize((size, size), SMOOTH, box=box)


def _recoloured(picture: Image.Image, settings: Augmentation, chance: Random) -> Image.Image:
    strength = chance.uniform(-1, 1)
    factor = 1 + strength * MOST_COLOUR_CHANGE
    operations: list[Callable[[], Image.Image]] = [
        lambda: picture,
        lambda: ImageEnhance.Brightness(picture).enhance(factor),
        lambda: ImageEnhance.Contrast(picture).enhance(factor),
        lambda: ImageEnhance.Sharpness(picture).enhance(factor),
        lambda: ImageEnhance.Color(picture).enhance(1 + strength * settings.saturation),
        lambda: ImageOps.posterize(picture, 8 - round(8 * abs(strength) * MOST_COLOUR_CHANGE)),
        lambda: ImageOps.autocontrast(picture),
        lambda: ImageOps.equalize(picture),
    ]
    return chance.choice(operations)()


def _cut(square: Image.Image, chance: Random) -> NDArray[np.uint8]:
    left, top = (chance.randint(0, square.width - INPUT_SIZE) for _ in range(2))
    return np.asarray(square)[top : top + INPUT_SIZE, left : left + INPUT_SIZE]
