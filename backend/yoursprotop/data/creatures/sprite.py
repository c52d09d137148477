"""Smooth, softly shaded shapes, drawn once and then placed in many photos.

Lengths are in pixels of the finished photo, from the sprite's pivot, with y downwards.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageChops, ImageColor, ImageDraw, ImageFilter

Point = tuple[float, float]
OVERSAMPLE = 3
REACH = 128  # no shape goes further from its pivot


@dataclass(frozen=True)
class Sprite:
    picture: Image.Image  # premultiplied, so that resampling leaves no dark fringe
    corner: complex  # of the picture, from the pivot


class Sketch:
    """Shapes are added back to front. Markings stay inside the latest shape's rim."""

    def __init__(self) -> None:
        self._size = (2 * REACH * OVERSAMPLE,) * 2
        self._picture = Image.new("RGBA", self._size)
        self._inside = Image.new("L", self._size)

    def shape(self, outline: Sequence[Point], colour: str, shade: float = 5) -> None:
        """Add a shape lit from above, with a shaded rim about `shade` wide."""
        whole = self._mask(outline)
        box = whole.getbbox()
        assert box is not None
        margin = 4 * OVERSAMPLE
        box = (box[0] - margin, box[1] - margin, box[2] + margin, box[3] + margin)
        mask = whole.crop(box)
        rim = mask.filter(ImageFilter.GaussianBlur(OVERSAMPLE))
        self._inside = Image.new("L", self._size)
        self._inside.paste(rim.point(lambda level: 255 * (level > 230)), box)
        red, green, blue = ImageColor.getrgb(colour)[:3]
        dark = (int(red * 0.66), int(green * 0.62), int(blue * 0.74))
        self._picture.paste(colour, box, mask)
        if shade:
            lit = mask.filter(ImageFilter.GaussianBlur(shade * OVERSAMPLE))
            lit = lit.transform(
                lit.size, Image.Transform.AFFINE, (1, 0, 0, 0, 1, shade * OVERSAMPLE * 0.8)
            )
            self._picture.paste(dark, box, ImageChops.subtract(mask, lit, scale=1.5))
            self._picture.paste(dark, box, ImageChops.subtract(mask, rim, scale=0.5))

    def mark(self, outline: Sequence[Point], colour: str, blur: float = 0) -> None:
        mask = self._mask(outline)
        if blur:
            mask = mask.filter(ImageFilter.GaussianBlur(blur * OVERSAMPLE))
        self._picture.paste(colour, mask=ImageChops.darker(mask, self._inside))

    def finish(self) -> Sprite:
        small = self._picture.convert("RGBa").reduce(OVERSAMPLE)
        left, top, right, bottom = small.getbbox() or (0, 0, 0, 0)
        picture = small.crop((left - 2, top - 2, right + 2, bottom + 2))
        return Sprite(picture, complex(left - 2 - REACH, top - 2 - REACH))

    def _mask(self, outline: Sequence[Point]) -> Image.Image:
        mask = Image.new("L", self._size)
        points = [((x + REACH) * OVERSAMPLE, (y + REACH) * OVERSAMPLE) for x, y in outline]
        ImageDraw.Draw(mask).polygon(points, fill=255)
        return mask


def blob(*corners: Point) -> list[Point]:
    """A polygon with its corners cut until it is smooth. A repeated corner stays sharp."""
    points = np.array(corners, dtype=float)
    for _ in range(4):
        step = np.roll(points, -1, axis=0) - points
        points = np.stack([points + step / 4, points + 3 * step / 4], axis=1).reshape(-1, 2)
    return [(x, y) for x, y in points.tolist()]


def oval(x: float, y: float, across: float, down: float | None = None) -> list[Point]:
    circle = np.exp(1j * np.linspace(0, 2 * np.pi, 48))
    return [(x + across * z.real, y + (down or across) * z.imag) for z in circle.tolist()]


def turned(outline: Sequence[Point], degrees: float, at: Point = (0, 0)) -> list[Point]:
    """The outline turned clockwise about the origin, which then moves to `at`."""
    turn = complex(np.exp(1j * np.radians(degrees)))
    moved = (complex(*point) * turn + complex(*at) for point in outline)
    return [(z.real, z.imag) for z in moved]


def feather(length: float, width: float) -> list[Point]:
    """From the origin along x, widest near its rounded end."""
    half = width / 2
    end = [(length * 0.7, -half * 1.15), (length, -half * 0.6)]
    return blob((-4, -half * 0.4), *end, *[(x, -y) for x, y in reversed(end)], (-4, half * 0.4))


def bar(start: Point, end: Point, width: float) -> list[Point]:
    """A line with round ends."""
    along = complex(*end) - complex(*start)
    cap = np.exp(1j * np.linspace(-np.pi / 2, np.pi / 2, 10)) * along / abs(along) * width / 2
    points = np.concatenate([complex(*end) + cap, complex(*start) - cap])
    return [(z.real, z.imag) for z in points.tolist()]
