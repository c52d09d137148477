import json
from collections import Counter

import numpy as np
import pytest

from yoursprotop.data.creatures import write_creatures
from yoursprotop.data.creatures.species import SPECIES
from yoursprotop.data.layouts import read_collection
from yoursprotop.data.pictures import open_upright, read_part_map
from yoursprotop.errors import BadInput


@pytest.fixture(scope="module")
def creatures(tmp_path_factory):
    folder = tmp_path_factory.mktemp("creatures")
    write_creatures(folder, classes=8, train=2, test=1)
    return read_collection(folder)


def test_the_written_creatures_are_recognised(creatures):
    assert (creatures.layout, len(creatures.classes)) == ("creatures", 8)
    assert Counter(photo.split for photo in creatures.photos) == {"train": 16, "test": 8}
    assert len({photo.path.read_bytes() for photo in creatures.photos}) == 24


def test_every_part_shows_and_none_touches_the_edge(creatures):
    for photo in creatures.photos:
        parts = read_part_map(photo.part_map, creatures.part_colours, 384)
        assert np.unique(parts).tolist() == list(range(8))
        assert not parts[[0, -1]].any() and not parts[:, [0, -1]].any()


def test_part_maps_lie_on_their_parts(creatures):
    wing = 1 + sorted(creatures.part_colours.values()).index("wing")
    teal = {species.name for species in SPECIES if species.variants["wing"] == "striped"}
    for photo in creatures.photos:
        parts = read_part_map(photo.part_map, creatures.part_colours, 384)
        red, green, _ = np.asarray(open_upright(photo.path.read_bytes()))[parts == wing].T
        assert (np.mean(green > red) > 0.6) == (photo.label in teal)


def test_classes_differ_but_no_single_part_gives_one_away():
    assert len({tuple(species.variants.values()) for species in SPECIES}) == len(SPECIES)
    owners = Counter(variant for species in SPECIES[:8] for variant in species.variants.items())
    assert min(owners.values()) >= 2


def test_the_seed_alone_decides_the_files(tmp_path):
    def files(name, seed):
        write_creatures(tmp_path / name, classes=2, train=1, test=1, seed=seed)
        return [photo.path.read_bytes() for photo in read_collection(tmp_path / name).photos]

    assert files("first", 0) == files("again", 0) != files("other", 1)


def test_creatures_of_another_format_are_refused(write):
    with pytest.raises(BadInput, match="format 1"):
        read_collection(write({"creatures.json": json.dumps({"format": 2})}))


@pytest.mark.parametrize("counts", [{"classes": 1}, {"classes": 28}, {"train": 0}])
def test_impossible_counts_are_refused(tmp_path, counts):
    with pytest.raises(BadInput):
        write_creatures(tmp_path, **counts)
