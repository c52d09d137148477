"""The pictures that people see: display copies of photos, and patches cut from them."""

import io
from pathlib import Path

from PIL import Image

from yoursprotop.data.collection import Box

DISPLAY_SIZE = 896  # a patch is a seventh of it
PATCH_PICTURE_SIZE = 128


def jpeg(picture: Image.Image) -> bytes:
    """Pixels alone: no location, date or comment comes along from the original."""
    encoded = io.BytesIO()
    picture.save(encoded, "JPEG", quality=88, comment=b"")
    return encoded.getvalue()


def display_copy(photo: Image.Image) -> Image.Image:
    scale = min(1, DISPLAY_SIZE / max(photo.size))
    size = max(1, round(photo.width * scale)), max(1, round(photo.height * scale))
    return photo.resize(size, Image.Resampling.BICUBIC, reducing_gap=2)


def in_pixels(box: Box, picture: Image.Image) -> Box:
    left, top, right, bottom = box
    width, height = picture.size
    return left * width, top * height, right * width, bottom * height


def patch_picture(photo: Image.Image, box: Box) -> Image.Image:
    """Square, as the network saw it."""
    size = (PATCH_PICTURE_SIZE, PATCH_PICTURE_SIZE)
    return photo.resize(size, Image.Resampling.BICUBIC, box=in_pixels(box, photo))


def patch_jpeg(display: Path, box: Box) -> bytes:
    with Image.open(display) as photo:
        return jpeg(patch_picture(photo, box))
