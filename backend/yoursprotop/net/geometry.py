"""Where a cell of the feature grid lies in its photo."""

from functools import cache

from yoursprotop.data.collection import Box

INPUT_SIZE = 224
PATCH_SIZE = 32
PIPNET_GRIDS = (13, 26, 28)


@cache
def origins(grid: int) -> tuple[int, ...]:
    """Patch origins along one side of the input, in pixels: PIP-Net's own on its grids."""
    last = INPUT_SIZE - PATCH_SIZE
    if grid not in PIPNET_GRIDS:
        centres = ((cell + 0.5) * INPUT_SIZE / grid for cell in range(grid))
        return tuple(min(max(round(centre) - PATCH_SIZE // 2, 0), last) for centre in centres)
    step = round(last / (grid - 1))
    # On the 26 grid a step of 8 overshoots, so PIP-Net halves the first and the last.
    shift = step // 2 if grid == 26 else 0
    return (0, *(min(cell * step - shift, last) for cell in range(1, grid - 1)), last)


def corner(cell: int, grid: int) -> tuple[int, int]:
    """The left and top of a cell's patch, in pixels of the input."""
    row, column = divmod(cell, grid)
    return origins(grid)[column], origins(grid)[row]


def box_at(left: int, top: int) -> Box:
    """The patch with this corner, in fractions of the photo."""
    right, bottom = left + PATCH_SIZE, top + PATCH_SIZE
    return left / INPUT_SIZE, top / INPUT_SIZE, right / INPUT_SIZE, bottom / INPUT_SIZE


def patch_box(cell: int, grid: int) -> Box:
    return box_at(*corner(cell, grid))
