from collections import Counter

import pytest

from yoursprotop.data.layouts import read_collection
from yoursprotop.errors import BadInput
from yoursprotop.experiments.pets import held_out, write_paper_split


def pets(folder, boxed):
    """Two breeds of seven photos. As in the real set, the lists leave out a boxed photo."""
    (folder / "images").mkdir(parents=True)
    (folder / "annotations/xmls").mkdir(parents=True)
    for key, breed in enumerate(("Maine_Coon", "beagle"), start=1):
        for n in range(7):
            (folder / f"images/{breed}_{n}.jpg").touch()
            if n < boxed:
                (folder / f"annotations/xmls/{breed}_{n}.xml").write_text("<annotation/>")
            if n:
                table = "test" if n == 6 else "trainval"
                with (folder / f"annotations/{table}.txt").open("a") as rows:
                    rows.write(f"{breed}_{n} {key} 1 1\n")
    return read_collection(folder)


def test_the_full_set_splits_as_in_the_paper_and_evenly():
    stems = [f"breed_{n % 37}_{n}" for n in range(3686)]
    test = held_out(stems)
    assert (len(stems) - len(test), len(test)) == (2953, 733)
    assert set(Counter(stem.rsplit("_", 1)[0] for stem in test).values()) == {19, 20}
    assert held_out(reversed(stems)) == test


def test_the_split_is_a_pets_folder_of_the_boxed_photos(tmp_path):
    official = pets(tmp_path / "pets", boxed=5)
    for _ in range(2):
        write_paper_split(official, tmp_path / "paper")
    found = read_collection(tmp_path / "paper")
    assert (found.layout, found.classes) == ("pets", ("Maine Coon", "beagle"))
    assert Counter((photo.label, photo.split) for photo in found.photos) == {
        (breed, split): count
        for breed in found.classes
        for split, count in (("train", 4), ("test", 1))
    }
    assert {photo.path.stem[-1] for photo in found.photos if photo.path.is_file()} == set("01234")


def test_a_set_with_no_boxes_is_refused(tmp_path):
    with pytest.raises(BadInput, match="needs photos with boxes"):
        write_paper_split(pets(tmp_path / "pets", boxed=0), tmp_path / "paper")
