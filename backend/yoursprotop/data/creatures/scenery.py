"""Quiet landscapes, a little out of focus, that say nothing about the class."""

import math
from random import Random

from PIL import Image, ImageDraw, ImageFilter, ImageOps

# The sky's top, its horizon, and three hills from far to near.
PALETTES = (
    ("#9fd4f2", "#eef9f4", "#b9dfc6", "#9bd0a0", "#b7dd8f"),
    ("#f7b9b0", "#fff0d2", "#eec3b4", "#dcae9f", "#f1d3a6"),
    ("#b9b4ec", "#fde6ee", "#c9bfe6", "#a9b4dd", "#bfd8cf"),
    ("#a8e0dc", "#fffbe0", "#cfe6bd", "#aed3a4", "#e5e3a2"),
    ("#b5cdea", "#f4f7fd", "#cfdcee", "#b3c9e2", "#eef3fa"),
    ("#ffd9a0", "#fff7e4", "#ead7a4", "#cfcb8e", "#c2d493"),
    ("#5d6cb0", "#e6bfd0", "#9a97c6", "#7d8bb8", "#8fb0b4"),
)


def landscape(size: int, ground: float, random: Random) -> Image.Image:
    """A square picture whose nearest hill is level with or above the height `ground`."""
    top, horizon, *hills = random.choice(PALETTES)
    sky = ImageOps.colorize(
        Image.linear_gradient("L").resize((1, size)), top, horizon, None, 0, 170
    )
    picture = sky.resize((size, size), Image.Resampling.NEAREST)
    draw = ImageDraw.Draw(picture, "RGBA")

    sun = (random.uniform(0, size), random.uniform(30, 110))
    for radius, opacity in ((52, 30), (38, 50), (25, 190)):
        draw.circle(sun, radius, (255, 252, 230, opacity))
    for _ in range(random.randint(1, 3)):
        x, y, puff = random.uniform(0, size), random.uniform(30, 150), random.uniform(10, 17)
        draw.rounded_rectangle((x - 3 * puff, y, x + 3 * puff, y + 1.4 * puff), puff, horizon)
        draw.circle((x - 0.8 * puff, y), 1.2 * puff, horizon)
        draw.circle((x + puff, y + 0.2 * puff), 0.9 * puff, horizon)

    for colour, height, swell in zip(hills, (125, 85, 42), (22, 15, 7), strict=True):
        phase, period = random.uniform(0, math.tau), random.uniform(50, 95)
        ridge = [
            (x, ground - height + swell * math.sin(phase + x / period))
            for x in range(0, size + 8, 8)
        ]
        draw.polygon([*ridge, (size, size), (0, size)], colour)
        if colour != hills[-1]:
            for x, y in random.sample(ridge, random.randint(0, 3)):
                crown = random.uniform(9, 16)
                draw.line((x, y + 4, x, y - crown), colour, 4)
                draw.ellipse((x - crown, y - 3 * crown, x + crown, y - crown / 2), colour)

    picture = picture.filter(ImageFilter.GaussianBlur(1.4))
    draw = ImageDraw.Draw(picture, "RGBA")
    for _ in range(random.randint(4, 10)):
        _flower(draw, random.uniform(0, size), random.uniform(ground - 25, size), random)
    return picture


def shadow(picture: Image.Image, x: float, y: float, radius: float) -> None:
    width, height = round(3 * radius), round(radius * 0.7)
    mask = Image.new("L", (width, height))
    ImageDraw.Draw(mask).ellipse((width / 6, height * 0.3, width * 5 / 6, height * 0.7), 70)
    corner = (round(x - width / 2), round(y - height / 2))
    picture.paste("#39405e", corner, mask.filter(ImageFilter.GaussianBlur(4)))


def _flower(draw: ImageDraw.ImageDraw, x: float, y: float, random: Random) -> None:
    petal = random.uniform(2, 3.2)
    for step in range(5):
        angle = step * math.tau / 5
        centre = (x + 1.4 * petal * math.cos(angle), y + 1.1 * petal * math.sin(angle))
        draw.circle(centre, petal, (255, 255, 255, 150))
    draw.circle((x, y), petal * 0.7, (250, 214, 130, 220))
