from pathlib import Path

import pytest


@pytest.fixture
def write(tmp_path):
    """Write files below a new folder, from names alone or from a mapping of names to text."""

    def write(files, under="photos"):
        for name in files:
            path = tmp_path / under / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(files[name].encode() if isinstance(files, dict) else b"photo")
        return tmp_path / under

    return write


@pytest.fixture
def public_sets():
    folder = Path(__file__).parents[3] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the public photo sets are not in ../shared/data")
    return folder
