import numpy as np
import pytest

from tests.planted import MIXED, PURE, concept_of, planted
from yoursprotop.concepts.cliques import Detector, detect, mixture, search


def blocks(sizes, within, between):
    groups = np.repeat(np.arange(len(sizes)), sizes)
    similarities = np.where(groups[:, None] == groups, within, between).astype(np.float32)
    np.fill_diagonal(similarities, 1)
    return similarities


@pytest.mark.parametrize("seed", range(5))
def test_detection_finds_the_planted_mixture_and_passes_over_the_pure_prototypes(seed):
    (found,) = detect(planted(seed), Detector()).findings
    assert found.prototype == MIXED != PURE
    pairs = {(label, concept_of(patch)) for patch, label in found.labels.items()}
    assert (
        len(pairs) == len({label for label, _ in pairs}) == len({truth for _, truth in pairs}) == 2
    )


def test_dissimilarity_is_one_minus_the_closest_pair_across_the_cliques():
    similarities = blocks([3, 2], 0.9, 0.1)
    similarities[0, 4] = similarities[4, 0] = 0.3
    found = mixture(similarities, 0.5, least=2)
    assert (found.first, found.second) == ((0, 1, 2), (3, 4))
    assert found.dissimilarity == pytest.approx(0.7)


def test_a_clique_below_the_least_size_flags_nothing():
    assert mixture(blocks([4, 1], 0.9, 0.1), 0.5, least=2) is None
    assert mixture(blocks([4, 2], 0.9, 0.1), 0.5, least=3) is None


def test_the_two_largest_cliques_must_be_disjoint_as_in_the_pseudocode():
    similarities = blocks([4, 2], 0.9, 0.1)
    similarities[0, 1] = similarities[1, 0] = 0.1  # leaves {0, 2, 3} and {1, 2, 3}
    assert mixture(similarities, 0.5, least=2) is None


def test_the_search_takes_the_first_threshold_with_the_greatest_total():
    galleries = {
        7: blocks([2, 2], 0.62, 0.22),
        8: blocks([2, 2], 0.92, 0.42),
        9: blocks([4], 0.9, 0),
    }
    threshold, flagged = search(galleries, Detector())
    assert threshold == 0.45
    assert {p: round(found.dissimilarity, 2) for p, found in flagged.items()} == {7: 0.78, 8: 0.58}


def test_galleries_too_small_to_hold_two_cliques_flag_nothing():
    assert search({0: np.zeros((0, 0), np.float32), 1: blocks([1], 1, 1)}, Detector()) == (0.1, {})
