"""A score sheet as a picture: this part looks like those patches, and adds this much."""

from collections.abc import Callable, Sequence

from PIL import Image, ImageDraw, ImageFont, ImageOps

from yoursprotop.data.display import in_pixels, patch_picture
from yoursprotop.schemas.predictions import Prediction

PHOTO, TILE, GAP, MARGIN, HEADING = 448, 72, 6, 24, 48
SHOWN_PATCHES = 5
COLOURS = ("#e6194b", "#0082c8", "#3cb44b", "#f58231", "#911eb4", "#008080", "#f032e6", "#9a6324")
INK = "#1c1c22"


def draw(
    photo: Image.Image, prediction: Prediction, gallery: Callable[[int], Sequence[Image.Image]]
) -> Image.Image:
    left = PHOTO + 2 * MARGIN
    text_left = left + (SHOWN_PATCHES + 1) * (TILE + GAP) + 3 * GAP
    height = max(PHOTO, len(prediction.evidence) * (TILE + GAP))
    sheet = Image.new("RGB", (text_left + 260, height + HEADING + 2 * MARGIN), "white")
    pen = ImageDraw.Draw(sheet)
    large, small = ImageFont.load_default(24), ImageFont.load_default(16)
    verdict = f"{prediction.label}: score {prediction.score:.2f}"
    if prediction.bias:
        verdict += f", with a class bias of {prediction.bias:+.2f}"
    pen.text(
        (MARGIN, MARGIN), verdict if prediction.label else "No evidence for any class", INK, large
    )

    marked = ImageOps.contain(photo, (PHOTO, PHOTO)).copy()
    for row, item in reversed(list(enumerate(prediction.evidence))):
        colour, top = COLOURS[row % len(COLOURS)], MARGIN + HEADING + row * (TILE + GAP)
        ImageDraw.Draw(marked).rectangle(in_pixels(item.box, marked), outline=colour, width=3)
        sheet.paste(patch_picture(photo, item.box).resize((TILE, TILE)), (left, top))
        pen.rectangle((left, top, left + TILE - 1, top + TILE - 1), outline=colour, width=3)
        for column, patch in enumerate(gallery(item.prototype)[:SHOWN_PATCHES], start=1):
            sheet.paste(patch.resize((TILE, TILE)), (left + column * (TILE + GAP) + 2 * GAP, top))
        product = f"{item.activation:.2f} x {item.weight:.2f} = {item.contribution:.2f}"
        name = item.name or f"Prototype {item.prototype}"
        pen.multiline_text((text_left, top + 14), f"{name}\n{product}", INK, small)
    sheet.paste(marked, (MARGIN, MARGIN + HEADING))
    return sheet
