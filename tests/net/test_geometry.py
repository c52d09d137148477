import pytest

from yoursprotop.net.geometry import origins, patch_box


def test_the_origins_are_pipnets():
    assert origins(13) == tuple(range(0, 193, 16))
    assert origins(26) == (0, *range(4, 189, 8), 192)


def test_a_transformers_patch_is_centred_on_its_cell():
    assert origins(16) == (0, *(14 * cell + 7 - 16 for cell in range(1, 15)), 192)


@pytest.mark.parametrize("grid", [7, 13, 14, 16, 26, 28])
def test_every_patch_lies_in_the_photo_and_the_last_ends_at_its_edge(grid):
    assert list(origins(grid)) == sorted(set(origins(grid)))
    assert len(origins(grid)) == grid
    assert patch_box(grid**2 - 1, grid) == (6 / 7, 6 / 7, 1, 1)


def test_cells_run_along_the_rows():
    assert patch_box(2, 13) == (32 / 224, 0, 64 / 224, 32 / 224)
