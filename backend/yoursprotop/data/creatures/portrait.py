"""Pose a creature in a landscape, and record which part each pixel shows."""

import cmath
import math
from dataclasses import dataclass
from random import Random

from PIL import Image

from yoursprotop.data.creatures.parts import sprite
from yoursprotop.data.creatures.scenery import landscape, shadow
from yoursprotop.data.creatures.species import Species
from yoursprotop.data.creatures.sprite import Sprite
from yoursprotop.data.layouts.creatures import PART_COLOURS

SIZE = 384
STANDING_HEIGHT = 116  # from the body's centre to the soles
# Like the scenery, the body's colour says nothing about the class.
BODY_COLOURS = ("#fbe9cf", "#a9cdf5", "#cdb9f2", "#fbc6cf", "#b7e4c3", "#d9b494", "#f4f1f7")
_PALETTE = [0, 0, 0, *(channel for colour in PART_COLOURS for channel in colour)]
_PART_INDEX = {part: index for index, part in enumerate(PART_COLOURS.values(), start=1)}


@dataclass(frozen=True)
class Placement:
    """Positions are complex numbers, so that one product turns and scales them."""

    pivot: complex
    turn: complex

    def joint(self, offset: complex, degrees: float = 0) -> "Placement":
        turn = self.turn * cmath.rect(1, math.radians(degrees))
        return Placement(self.pivot + offset * self.turn, turn)


def portrait(species: Species, random: Random) -> tuple[Image.Image, Image.Image]:
    """A photo and its part map."""
    scale = random.uniform(0.92, 1.12)
    x, ground = SIZE / 2 + random.uniform(-18, 22), random.uniform(330, 358)
    hop = random.uniform(14, 26) if random.random() < 0.2 else 0
    upright = Placement(complex(x, ground - STANDING_HEIGHT * scale - hop), scale)
    body = upright.joint(0, random.uniform(-12, 10))
    stride = 24 if hop else 7

    variants = species.variants | {
        "body": random.choice(BODY_COLOURS),
        "eye": "happy" if random.random() < 0.15 else "open",
    }
    back_to_front = (
        ("tail", body.joint(-76 + 12j, random.uniform(-12, 16))),
        ("foot", upright.joint(20 + 73j, random.uniform(-stride, 2))),
        ("foot", upright.joint(-24 + 75j, random.uniform(-2, stride))),
        ("crest", body.joint(16 - 86j, random.uniform(-14, 12))),
        ("body", body),
        ("wing", body.joint(2 + 18j, random.uniform(-16, 12))),
        ("beak", body.joint(68 - 38j, random.uniform(-12, 8))),
        ("eye", body.joint(34 - 48j)),
    )

    photo = landscape(SIZE, ground, random)
    shadow(photo, x, ground, 66 * scale - hop)
    part_map = Image.new("P", photo.size)
    part_map.putpalette(_PALETTE)
    for part, placement in back_to_front:
        picture, corner = _placed(sprite(part, variants[part]), placement)
        photo.paste(picture, corner, picture)
        covered = picture.getchannel("A").convert("1", dither=Image.Dither.NONE)
        part_map.paste(_PART_INDEX[part], corner, covered)
    if random.random() < 0.5:
        mirror = Image.Transpose.FLIP_LEFT_RIGHT
        return photo.transpose(mirror), part_map.transpose(mirror)
    return photo, part_map


def _placed(drawn: Sprite, placement: Placement) -> tuple[Image.Image, tuple[int, int]]:
    """The sprite as it shows in the photo, and where its top left corner goes."""
    width, height = drawn.picture.size
    offsets = (complex(x, y) for x in (0, width) for y in (0, height))
    corners = [placement.joint(drawn.corner + offset).pivot for offset in offsets]
    left, top = math.floor(min(z.real for z in corners)), math.floor(min(z.imag for z in corners))
    right, bottom = math.ceil(max(z.real for z in corners)), math.ceil(max(z.imag for z in corners))
    # Pillow wants the inverse: from each pixel of the result back into the sprite.
    back = 1 / placement.turn
    start = (complex(left, top) - placement.pivot) * back - drawn.corner
    inverse = (back.real, -back.imag, start.real, back.imag, back.real, start.imag)
    picture = drawn.picture.transform(
        (right - left, bottom - top), Image.Transform.AFFINE, inverse, Image.Resampling.BICUBIC
    )
    return picture.convert("RGBA"), (left, top)
