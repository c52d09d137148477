import os
import unicodedata

import pytest

from yoursprotop.data.layouts import read_collection
from yoursprotop.errors import BadInput

CLEAN = ["cat/a.jpg", "cat/b.JPG", "dog/c", "dog/indoors/d.png"]


def summary(folder):
    return [(photo.name, photo.label, photo.split) for photo in read_collection(folder).photos]


def within(*folders):
    return [f"{folder}/{name}" for folder in folders for name in ("cat/a.jpg", "dog/b.jpg")]


def test_every_file_in_a_class_folder_is_a_photo_of_that_class(write):
    assert summary(write(CLEAN)) == [(name, name[:3], None) for name in CLEAN]


def test_wrapping_folders_and_system_files_change_nothing(write):
    junk = ["__MACOSX/x/._a.jpg", ".DS_Store", "x/y/cat/._a.jpg", "x/y/dog/Thumbs.db"]
    messy = write([f"x/y/{name}" for name in CLEAN] + junk, "messy")
    (messy / "x/y/empty").mkdir()
    assert summary(messy) == summary(write(CLEAN))
    assert read_collection(messy).classes == ("cat", "dog")
    assert not read_collection(messy).skipped


@pytest.mark.parametrize("val", ["val", "Valid", "VALIDATION"])
def test_split_folders_are_recognised_in_any_case(write, val):
    found = {name.split("/")[0]: s for name, _, s in summary(write(within("Train", val, "TEST")))}
    assert found == {"Train": "train", val: "val", "TEST": "test"}


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (within("train"), {None}),
        (within("test"), {None}),
        (within("training/train", "training/test"), {"train", "test"}),
        (within("train", "val"), {None, "val"}),
        ([*within("train"), "test/unlabelled.jpg"], {None}),
        ([*within("train"), "sample/a.jpg"], {None}),
        (within("train/train", "test/test"), {"train", "test"}),
        (within("Training Set", "Test Set"), {"train", "test"}),
        ([*within("seg_train/seg_train", "seg_test/seg_test"), "seg_pred/a"], {"train", "test"}),
    ],
)
def test_training_photos_await_a_split_only_without_labelled_test_photos(write, files, expected):
    collection = read_collection(write(files))
    assert collection.classes == ("cat", "dog")
    assert {photo.split for photo in collection.photos} == expected


def test_masks_beside_the_splits_are_not_taken_for_photos(write):
    collection = read_collection(write(within("train", "test", "train_masks", "test_masks")))
    assert {photo.name.split("/")[0] for photo in collection.photos} == {"train", "test"}


def test_two_sets_of_split_folders_are_refused(write):
    with pytest.raises(BadInput, match="Name the right folders train and test"):
        read_collection(write(within("train_rgb", "test_rgb", "train_depth", "test_depth")))


@pytest.mark.parametrize(
    "files", [["bus/a.jpg", "train/b.jpg"], ["bus/a.jpg", "train/b.jpg", "train/steam/c.jpg"]]
)
def test_train_beside_bus_is_a_class(write, files):
    assert read_collection(write(files)).classes == ("bus", "train")


def test_classes_may_have_a_splits_word_in_their_names(write):
    folder = write(["steam train/a.jpg", "test tube/b.jpg"])
    assert read_collection(folder).classes == ("steam train", "test tube")


def test_a_test_class_is_matched_in_any_case_or_skipped_if_never_trained(write):
    collection = read_collection(write([*within("train"), "test/Cat/c.jpg", "test/fox/d.jpg"]))
    assert [photo.label for photo in collection.photos if photo.split == "test"] == ["cat"]
    assert [skipped.photo for skipped in collection.skipped] == ["test/fox/d.jpg"]


def test_loose_files_are_skipped_and_named(write):
    folder = write(["README.txt", "all/stray.jpg", *within("all")])
    assert [s.photo for s in read_collection(folder).skipped] == ["README.txt", "stray.jpg"]


def test_names_in_any_script_are_composed_and_still_lead_to_their_files(write):
    names = [unicodedata.normalize("NFD", "mésange bleue/é.jpg"), "猫/一.jpg"]
    collection = read_collection(write(names))
    assert collection.classes == ("mésange bleue", "猫")
    assert all(photo.path.is_file() for photo in collection.photos)


def test_a_name_that_is_not_utf8_becomes_storable_text(write):
    try:
        folder = write([os.fsdecode(b"caf\xe9/a.jpg"), "dog/b.jpg"])
    except OSError:
        pytest.skip("this file system takes only UTF-8 names")
    assert read_collection(folder).classes == (r"caf\xe9", "dog")


def test_a_circular_link_repeats_no_photo(write):
    folder = write(CLEAN)
    (folder / "cat/again").symlink_to(folder / "cat")
    assert len(summary(folder)) == len(CLEAN)


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ([], "does not exist"),
        ([".DS_Store"], "no photos"),
        (["cat/a.jpg"], "only one class, 'cat'"),
        (["all/train/cat/a.jpg"], "only one class, 'cat'"),
        (["a.jpg", "b.jpg"], "no class folders"),
        (["train/a.jpg", "test/b.jpg"], "no class folders"),
        (["train_images/a.jpg", "test_images/b.jpg"], "no class folders"),
        (within("val", "test"), "no train folder"),
    ],
)
def test_an_unusable_folder_is_refused_with_the_cause(write, files, cause):
    with pytest.raises(BadInput, match=cause):
        read_collection(write(files))
