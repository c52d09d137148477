from collections import Counter
from dataclasses import replace
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from yoursprotop.data.collection import Photo
from yoursprotop.data.splits import assign_splits


def photos_of(label, count, split=None):
    return [Photo(f"{label}/{split}{n}.jpg", Path(), label, split) for n in range(count)]


def splits(photos, seed=0):
    return [photo.split for photo in assign_splits(photos, seed)]


def test_a_fifth_of_each_class_is_held_out_but_never_its_only_photo():
    photos = photos_of("many", 50) + photos_of("two", 2) + photos_of("one", 1)
    assert Counter((photo.label, photo.split) for photo in assign_splits(photos, 0)) == {
        ("many", "train"): 40,
        ("many", "test"): 10,
        ("two", "train"): 1,
        ("two", "test"): 1,
        ("one", "train"): 1,
    }


def test_given_splits_are_kept():
    fixed = photos_of("cat", 3, "val") + photos_of("cat", 3, "train")
    assert assign_splits(fixed + photos_of("cat", 5), 0)[:6] == fixed


def test_another_seed_draws_another_split():
    assert splits(photos_of("cat", 50), 0) != splits(photos_of("cat", 50), 1)


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.permutations(range(20)), st.integers())
def test_the_split_ignores_order_wrapping_folder_and_extension(order, seed):
    photos = photos_of("cat", 12) + photos_of("dog", 8)
    moved = [replace(photos[i], name=f"all/{photos[i].name[:-4]}.PNG") for i in order]
    expected = splits(photos, seed)
    assert splits(moved, seed) == [expected[i] for i in order]
