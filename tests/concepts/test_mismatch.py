import math

import numpy as np
import pytest
import torch

from tests.planted import MIXED, concept_of, planted
from yoursprotop.concepts.index import Index
from yoursprotop.concepts.mismatch import Mismatch, detect, gain, mismatch, two_means


def blocks(groups, within, between):
    groups = np.array(groups)
    similarities = np.where(groups[:, None] == groups, within, between).astype(np.float32)
    np.fill_diagonal(similarities, 1)
    return similarities


@pytest.mark.parametrize("seed", range(5))
def test_the_planted_mixture_comes_first_and_no_concept_is_torn_apart(seed):
    index = planted(seed)
    found = detect(index, Mismatch())[0]
    assert found.prototype == MIXED
    assert list(found.labels) == index.postings[MIXED].gallery.patches.tolist()
    sides = {(concept_of(patch), label) for patch, label in found.labels.items()}
    assert len(sides) == len(dict(sides))
    assert {label for _, label in sides} == {"A", "B"}


def test_patches_of_one_part_match_however_their_photos_are_tinted():
    head, wing, red, blue = torch.eye(4)
    photos = torch.stack([torch.stack([head + 3 * tint, wing + 3 * tint]) for tint in (red, blue)])
    assert mismatch(photos, torch.tensor([0, 0])) == 0
    # Two of the four searches find one better patch.
    assert mismatch(photos, torch.tensor([0, 1])) == pytest.approx(2 * math.log(2) / 4)


def test_patches_past_the_clustered_ones_join_the_nearer_side():
    groups = [0, 1, 0, 1, 1, 0, 1]
    sides = two_means(blocks(groups, 0.8, 0.2), clustered=4)
    assert (sides == sides[1]).tolist() == list(map(bool, groups))


def test_the_gain_is_the_halves_likeness_less_the_wholes():
    sides = np.array([True, True, False, False])
    assert gain(blocks(sides, 0.9, 0.3), sides) == pytest.approx(0.9 - (2 * 0.9 + 4 * 0.3) / 6)


def test_identical_patches_and_small_galleries_flag_nothing(index):
    same = index.features[:1].expand_as(index.features).contiguous()
    assert detect(Index.build(index.head, same, index.labels), Mismatch()) == []
    assert detect(Index.build(index.head, index.features[:3], index.labels[:3]), Mismatch()) == []
