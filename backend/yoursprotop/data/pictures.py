"""Bytes to pixels: photos of any common kind, and part maps."""

import io
import warnings
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from pi_heif import register_heif_opener  # type: ignore[import-untyped]
from PIL import Image, ImageOps, UnidentifiedImageError

from yoursprotop.data.collection import Colour
from yoursprotop.errors import BadInput, TooLarge

MAX_PIXELS = 150_000_000
# Pillow knows many more, some through external programs. AVIF goes before HEIF, which
# would claim its files.
FORMATS = ("JPEG", "PNG", "GIF", "WEBP", "TIFF", "BMP", "AVIF", "HEIF")

register_heif_opener()
# Pillow warns from 89 megapixels, which cameras exceed; MAX_PIXELS is the guard here.
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)


def open_upright(content: bytes) -> Image.Image:
    return upright(_decode(content))


def upright(picture: Image.Image) -> Image.Image:
    """The photo in 8-bit RGB, turned as its EXIF tag says, with transparency on white."""
    with suppress(Exception):  # damaged metadata is no reason to lose good pixels
        ImageOps.exif_transpose(picture, in_place=True)
    if picture.mode.startswith(("I", "F")):
        picture = _eight_bit(picture)
    if picture.has_transparency_data:
        picture = Image.alpha_composite(
            Image.new("RGBA", picture.size, "white"), picture.convert("RGBA")
        )
    return picture if picture.mode == "RGB" else picture.convert("RGB")  # which always copies


def read_part_map(path: Path, part_colours: Mapping[Colour, str], size: int) -> NDArray[np.uint8]:
    """Each pixel's part: 0 for none, else 1 + the part's place among the sorted part names."""
    try:
        picture = _decode(path.read_bytes())
    except (OSError, BadInput) as error:
        raise BadInput(f"The part map {path} cannot be read: {error}") from error
    pixels = np.asarray(picture.convert("RGB").resize((size, size), Image.Resampling.NEAREST))
    packed = pixels @ np.array([1 << 16, 1 << 8, 1])  # (size, size, 3) -> (size, size)
    names = sorted(set(part_colours.values()))
    parts = np.zeros((size, size), np.uint8)
    for colour, name in part_colours.items():
        parts[packed == int.from_bytes(colour)] = 1 + names.index(name)
    return parts


def _decode(content: bytes) -> Image.Image:
    if not content:
        raise BadInput("The file is empty.")
    try:
        picture = Image.open(io.BytesIO(content), formats=FORMATS)
        if picture.width * picture.height <= MAX_PIXELS:
            picture.load()
            return picture
    except Image.DecompressionBombError:
        pass
    except UnidentifiedImageError as error:
        raise BadInput(
            "The file is not a picture (JPEG, PNG, GIF, WebP, TIFF, BMP, AVIF or HEIC)."
        ) from error
    except MemoryError:
        raise
    except Exception as error:  # each decoder has its own exceptions for damaged data
        raise BadInput("The picture is truncated or damaged.") from error
    raise TooLarge(f"The picture has more than {MAX_PIXELS // 10**6} megapixels.")


def _eight_bit(picture: Image.Image) -> Image.Image:
    """Scale deep greyscale, which Pillow's own conversion clips at 255."""
    values = np.nan_to_num(np.asarray(picture, dtype=np.float32))
    # 32-bit pictures state no range, so white is the first usual one that holds the values.
    whites = (65535,) if picture.mode.startswith("I;16") else (1, 255, 65535)
    brightest = float(values.max())
    values *= 255 / next((white for white in whites if brightest <= white), brightest)
    return Image.fromarray(values.clip(0, 255).round().astype(np.uint8))
