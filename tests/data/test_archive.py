import io
import shutil
import stat
import zipfile
from contextlib import suppress
from types import SimpleNamespace

import pytest

from yoursprotop.data import archive
from yoursprotop.errors import BadInput, TooLarge


def zipped(*names):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as opened:
        for name in names:
            opened.writestr(name, b"photo" * 20)
    return file.getvalue()


@pytest.fixture
def unpack(tmp_path):
    def unpack(content):
        into = tmp_path / "into"
        shutil.rmtree(into, ignore_errors=True)
        (tmp_path / "upload.zip").write_bytes(content)
        archive.unpack(tmp_path / "upload.zip", into)
        files = [path for path in into.rglob("*") if not path.is_dir()]
        assert all(path.read_bytes() == b"photo" * 20 for path in files)
        return sorted(path.relative_to(into).as_posix() for path in files)

    return unpack


def test_folders_from_any_system_are_unpacked(unpack):
    content = zipped("cat/", "./cat/a.jpg", "dog\\", "dog\\b.jpg", "猫/c.jpg", "__MACOSX/._a.jpg")
    assert unpack(content) == ["cat/a.jpg", "dog/b.jpg", "猫/c.jpg"]


@pytest.mark.parametrize("encoding", ["utf-8", "cp437"], ids=["macOS", "Windows"])
def test_accents_survive_without_the_utf8_flag(unpack, encoding):
    name = "café/a.jpg".encode(encoding)
    stand_in = "x" * len(name)
    assert unpack(zipped(stand_in).replace(stand_in.encode(), name)) == ["café/a.jpg"]


@pytest.mark.parametrize("name", ["../a", "cat/../../a", "..\\a", "{}/a", "C:\\a"])
def test_an_entry_that_points_outside_is_refused_before_any_is_written(unpack, tmp_path, name):
    with pytest.raises(BadInput, match="outside"):
        unpack(zipped("cat/a.jpg", name.format(tmp_path)))
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["into", "upload.zip"]


def test_links_are_left_out(unpack):
    link = zipfile.ZipInfo("cat/link")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    assert unpack(zipped(link, "cat/a.jpg")) == ["cat/a.jpg"]


@pytest.mark.parametrize(
    ("limit", "value"),
    [
        ("MAX_FILES", 1),
        ("MAX_ENTRIES", 1),
        ("MAX_BYTES", 199),
        ("MAX_INDEX_BYTES", 50),
        ("MAX_DEPTH", 1),
    ],
)
def test_a_zip_past_a_limit_is_refused_unwritten(unpack, tmp_path, monkeypatch, limit, value):
    monkeypatch.setattr(archive, limit, value)
    with pytest.raises(TooLarge):
        unpack(zipped("cat/a.jpg", "dog/b.jpg"))
    assert not any((tmp_path / "into").iterdir())


def test_a_zip_larger_than_the_free_space_is_refused(unpack, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=99))
    with pytest.raises(TooLarge, match="free"):
        unpack(zipped("cat/a.jpg"))


def test_an_encrypted_zip_is_refused(unpack):
    content = bytearray(zipped("cat/a.jpg"))
    content[content.index(b"PK\x01\x02") + 8] |= 1
    with pytest.raises(BadInput, match="encrypted"):
        unpack(content)


@pytest.mark.parametrize("content", [b"", b"text", zipped("a")[:-30]], ids=["empty", "text", "cut"])
def test_what_is_not_a_whole_zip_is_refused(unpack, content):
    with pytest.raises(BadInput, match="not a zip"):
        unpack(content)


@pytest.mark.parametrize("names", [("cat", "cat/a.jpg"), ("cat/a.jpg", "cat"), ("x" * 300,)])
def test_a_name_that_the_disk_cannot_take_is_refused(unpack, names):
    with pytest.raises(BadInput, match="cannot be unpacked"):
        unpack(zipped(*names))


def test_damage_at_any_byte_is_refused_or_harmless(unpack):
    content = zipped("cat/a.jpg")
    for place in range(len(content)):
        damaged = bytearray(content)
        damaged[place] ^= 0xFF
        with suppress(BadInput):
            unpack(damaged)
