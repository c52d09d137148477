import pytest
import torch

from tests.planted import CELLS, MIXED, PHOTOS, concept_of, true_labels
from yoursprotop.concepts.advice import most_helpful
from yoursprotop.concepts.splitting import SplitSettings, require_own_patches, split
from yoursprotop.errors import BadInput, NotFound

METHODS = pytest.mark.parametrize("method", ["nested", "paper"])
PLANTED_PATCHES = [photo * CELLS for photo in range(PHOTOS)]


def winners(done, patches):
    """The label whose new prototype is strongest on each patch."""
    activations = done.index.head.activations(done.index.features_at(torch.tensor(patches)))
    places = activations[:, list(done.into.values())].argmax(dim=1)
    return [list(done.into)[place] for place in places]


@METHODS
@pytest.mark.parametrize("concepts", ["AB", "ABC"])
def test_unlabelled_patches_go_to_their_own_concept(index, method, concepts):
    done = split(index, MIXED, true_labels(concepts), SplitSettings(method))
    unseen = [patch for patch in PLANTED_PATCHES[6:] if concept_of(patch) in concepts]
    assert list(done.into) == list(concepts)
    assert winners(done, unseen) == list(map(concept_of, unseen))
    assert done.converged
    assert set(done.index.head.listed) == set(range(1, 8)) | set(done.into.values())


@METHODS
def test_a_split_can_split_its_own_result(index, method):
    coarse = {p: "A" if concept == "A" else "B" for p, concept in true_labels("ABC").items()}
    first = split(index, MIXED, coarse, SplitSettings(method))
    second = split(first.index, first.into["B"], true_labels("BC"), SplitSettings(method))
    unseen = [patch for patch in PLANTED_PATCHES[6:] if concept_of(patch) in "BC"]
    assert winners(second, unseen) == list(map(concept_of, unseen))


def test_a_nested_split_leaves_every_other_prototype_identical(index):
    after = split(index, MIXED, true_labels(), SplitSettings("nested")).index
    old, new = (one.head.activations(index.features) for one in (index, after))
    assert torch.equal(new[..., 1:8], old[..., 1:])
    assert torch.equal(after.head.weights[1:8], index.head.weights[1:])
    for other in range(1, 8):
        assert torch.equal(after.of(other).peaks.patches, index.of(other).peaks.patches)
    assert torch.allclose(new[..., 8:].sum(dim=-1), old[..., MIXED], atol=1e-6)


def test_a_nested_split_keeps_each_photos_evidence_for_its_own_class(index):
    after = split(index, MIXED, true_labels("ABC"), SplitSettings("nested")).index
    own = (torch.arange(PHOTOS), index.labels)
    assert torch.allclose(after.scores[own], index.scores[own], atol=0.05)


def test_something_else_is_a_child_when_nested_and_left_out_in_the_paper(index):
    labels = {**true_labels(), 2 * CELLS: "other"}
    nested = split(index, MIXED, labels, SplitSettings("nested"))
    assert winners(nested, [5 * CELLS, 8 * CELLS]) == ["other", "other"]
    assert list(split(index, MIXED, labels, SplitSettings("paper")).into) == ["A", "B"]


@pytest.mark.parametrize(
    ("labels", "cause"),
    [
        ({}, "No concept has patches"),
        ({0: "A", 27: "A", 9: "other", 36: "other"}, "Only concept A has patches"),
        ({0: "A", 27: "A", 9: "B"}, "Concept B has 1 patch"),
    ],
)
def test_too_few_labels_are_refused_with_the_cause(index, labels, cause):
    with pytest.raises(BadInput, match=cause):
        split(index, MIXED, labels, SplitSettings())


def test_a_patch_of_another_prototype_is_refused(index):
    with pytest.raises(BadInput, match="Patch 1 is not a patch of prototype 0"):
        require_own_patches(index, MIXED, [0, 1])


def test_the_paper_method_refuses_a_nested_child(index):
    done = split(index, MIXED, true_labels(), SplitSettings("nested"))
    with pytest.raises(BadInput, match="Use the nested method"):
        split(done.index, done.into["A"], true_labels(), SplitSettings("paper"))


def test_a_prototype_that_was_split_is_gone(index):
    done = split(index, MIXED, true_labels(), SplitSettings())
    with pytest.raises(NotFound, match="no prototype 0"):
        split(done.index, MIXED, true_labels(), SplitSettings())


def test_the_most_helpful_patch_is_of_the_concept_that_has_no_label_yet(index):
    labels = true_labels("AB")
    trial = split(index, MIXED, labels, SplitSettings())
    assert concept_of(most_helpful(index, MIXED, labels, trial)) == "C"
    assert concept_of(most_helpful(index, MIXED, true_labels("A"), None)) != "A"
