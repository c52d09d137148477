from pathlib import Path

from yoursprotop.data.collection import Collection, Photo
from yoursprotop.training.extraction import Reading
from yoursprotop.training.intake import settle


def test_a_photo_listed_for_training_and_for_testing_is_trained_on_once():
    rows = [("1.jpg", "cat", "train"), ("1.jpg", "cat", "test"), ("2.jpg", "dog", "train")]
    photos = tuple(Photo(name, Path(name), label, split) for name, label, split in rows)
    readings = [Reading(digest=photo.name, size=(8, 8)) for photo in photos]
    settled = settle(Collection("table", ("cat", "dog"), photos), readings, seed=0)
    assert settled.photos == (photos[0], photos[2])
    assert [one.photo for one in settled.skipped] == ["1.jpg"]
