import io
import struct
import zlib
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from yoursprotop.data.display import display_copy, jpeg
from yoursprotop.data.pictures import open_upright, read_part_map
from yoursprotop.errors import BadInput, TooLarge

RED, BLUE, WHITE = (255, 0, 0), (0, 0, 255), (255, 255, 255)
FORMATS = ["JPEG", "PNG", "GIF", "WEBP", "TIFF", "BMP", "AVIF"]


def saved(picture, format, **options):
    file = io.BytesIO()
    picture.save(file, format, **options)
    return file.getvalue()


def red_then_blue():
    picture = Image.new("RGB", (96, 64), BLUE)
    picture.paste(RED, (0, 0, 48, 64))
    return picture


def shows(picture, point, colour):
    return picture.mode == "RGB" and picture.getpixel(point) == pytest.approx(colour, abs=8)


@pytest.mark.parametrize(
    ("format", "mode"),
    [(format, "RGB") for format in FORMATS]
    + [
        ("JPEG", "CMYK"),
        ("TIFF", "CMYK"),
        ("PNG", "P"),
        ("PNG", "RGBA"),
        ("TIFF", "YCbCr"),
        ("TIFF", "PA"),
    ],
)
def test_every_kind_of_photo_gives_the_same_colours(format, mode):
    picture = open_upright(saved(red_then_blue().convert(mode), format))
    assert shows(picture, (10, 10), RED) and shows(picture, (80, 10), BLUE)


@pytest.mark.parametrize(
    ("format", "grey"),
    [
        ("JPEG", np.uint8(128)),
        ("PNG", np.uint16(128 * 257)),
        ("TIFF", np.uint16(128 * 257)),
        ("TIFF", np.int32(128 * 257)),
        ("TIFF", np.float32(0.5)),
    ],
)
def test_mid_grey_stays_mid_grey_at_any_depth(format, grey):
    picture = open_upright(saved(Image.fromarray(np.full((8, 8), grey)), format))
    assert picture.getpixel((0, 0)) == (128, 128, 128)


@pytest.mark.parametrize(("format", "mode"), [("PNG", "RGBA"), ("PNG", "LA"), ("GIF", "RGBA")])
def test_transparency_becomes_white(format, mode):
    assert shows(open_upright(saved(Image.new(mode, (8, 8)), format)), (0, 0), WHITE)


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP", "TIFF", "AVIF", "HEIC"])
def test_a_sideways_photo_is_turned_upright_once(format):
    exif = Image.Exif()
    exif[274] = 6  # a quarter turn clockwise, which takes the left side to the top
    if format == "HEIC":
        content = Path(__file__).with_name("sideways.heic").read_bytes()
    else:
        content = saved(red_then_blue(), format, exif=exif)
    picture = open_upright(content)
    assert picture.size == (64, 96)
    assert shows(picture, (30, 10), RED) and shows(picture, (30, 80), BLUE)


def test_a_display_copy_carries_nothing_of_the_original_but_its_pixels():
    exif = Image.Exif()
    exif[0x010E] = "my home"
    hidden = {"exif": exif, "xmp": b"my home", "comment": b"my home", "icc_profile": b"my home"}
    content = saved(red_then_blue(), "JPEG", **hidden)
    assert content.count(b"my home") == 4
    assert b"my home" not in jpeg(display_copy(open_upright(content)))


@pytest.mark.parametrize(
    ("size", "shown"), [((8660, 5774), (896, 597)), ((20, 20), (20, 20)), ((9000, 1), (896, 1))]
)
def test_huge_and_tiny_photos_are_read_and_shown(size, shown):
    copy = display_copy(open_upright(saved(Image.new("L", size, 255), "JPEG")))
    assert copy.size == shown and shows(copy, (0, 0), WHITE)


def test_damaged_exif_does_not_lose_the_photo():
    content = saved(red_then_blue(), "PNG", exif=b"Exif\0\0nonsense")
    assert open_upright(content).size == (96, 64)


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b"", "empty"),
        (b"<html>Not found</html>", "not a picture"),
        (saved(red_then_blue(), "PPM"), "not a picture"),
        (saved(red_then_blue(), "JPEG")[:-40], "truncated"),
        (saved(red_then_blue(), "PNG")[:-60], "truncated"),
    ],
    ids=["empty", "text", "other format", "cut jpeg", "cut png"],
)
def test_an_unreadable_file_is_refused_with_its_reason(content, reason):
    with pytest.raises(BadInput, match=reason):
        open_upright(content)


@pytest.mark.filterwarnings("ignore::PIL.Image.DecompressionBombWarning")
@pytest.mark.parametrize("side", [13_000, 100_000])
def test_too_many_pixels_are_refused_from_the_header_alone(side):
    content = saved(Image.new("L", (1, 1)), "PNG")
    header = b"IHDR" + struct.pack(">II", side, side) + content[24:29]
    with pytest.raises(TooLarge, match="150 megapixels"):
        open_upright(content[:12] + header + struct.pack(">I", zlib.crc32(header)) + content[33:])


@pytest.mark.filterwarnings("ignore")
@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.sampled_from(FORMATS), st.floats(0, 1))
def test_a_file_cut_anywhere_is_read_or_refused(format, share):
    content = saved(red_then_blue(), format)
    with suppress(BadInput):
        assert open_upright(content[: int(share * len(content))]).size == (96, 64)


def test_threads_decode_as_one_thread_does():
    contents = [saved(red_then_blue(), format) for format in FORMATS] * 4
    with ThreadPoolExecutor(4) as pool:
        together = [picture.tobytes() for picture in pool.map(open_upright, contents)]
    assert together == [open_upright(content).tobytes() for content in contents]


def test_a_part_map_numbers_exact_colours_by_sorted_part_name(tmp_path):
    pixels = np.array([[(0, 255, 1), (0, 255, 2)], [(255, 255, 0), (0, 255, 3)]], np.uint8)
    Image.fromarray(pixels).save(tmp_path / "map.png")
    colours = {(0, 255, 1): "wing", (0, 255, 2): "wing", (255, 255, 0): "beak"}
    parts = read_part_map(tmp_path / "map.png", colours, 4)
    assert parts.dtype == np.uint8
    assert parts.tolist() == [[2, 2, 2, 2]] * 2 + [[1, 1, 0, 0]] * 2


def test_a_missing_part_map_is_named(tmp_path):
    with pytest.raises(BadInput, match=r"gone\.png"):
        read_part_map(tmp_path / "gone.png", {}, 4)
