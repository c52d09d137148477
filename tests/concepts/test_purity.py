import numpy as np
import pytest

from yoursprotop.concepts.purity import Purity, pattern, pattern_purity, point_purity

BOX = (0.0, 0.0, 0.5, 0.5)
IN, OUT = (0.2, 0.2), (0.9, 0.9)


def test_purity_counts_a_part_only_where_it_is_visible():
    photos = [
        [("beak", *IN), ("tail", *OUT)],
        [("beak", *IN), ("eye", *IN)],
        [("beak", *OUT), ("tail", *IN)],
        [("tail", *OUT)],
    ]
    # Beak 2 of 3, tail 1 of 3, and the eye its only time.
    assert point_purity([(points, BOX) for points in photos]) == Purity(1, pytest.approx(2 / 3))


def test_left_and_right_count_once_in_a_photo():
    photos = [[("wing", *IN), ("wing", *OUT)], [("wing", *OUT), ("wing", *OUT)]]
    assert point_purity([(points, BOX) for points in photos]) == Purity(0.5, 0.5)


def test_a_gallery_of_background_has_no_purity():
    assert point_purity([([("beak", *OUT)], BOX)]) == Purity(0, 0)


def test_a_pattern_is_the_parts_with_enough_pixels_in_the_patch():
    parts = np.zeros((32, 32), np.uint8)
    parts[:4, :4], parts[10, :15], parts[:8, 16:] = 1, 2, 3  # 16 pixels, 15 pixels, outside
    assert pattern(parts, BOX) == {1}
    assert pattern(parts, (0.5, 0, 1, 0.5)) == {3}


def test_pattern_purity_is_one_over_the_number_of_patterns():
    assert pattern_purity([frozenset(p) for p in ({1}, {1}, {1, 2}, {2})]) == 1 / 3
