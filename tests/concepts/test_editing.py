from dataclasses import replace

import torch

from tests.planted import CELLS, MIXED, PURE, concept_of
from yoursprotop.concepts import editing
from yoursprotop.concepts.index import Index
from yoursprotop.concepts.splitting import SplitSettings, split
from yoursprotop.net.edits import Edit


def test_a_removed_prototype_keeps_its_kernel_and_never_votes_again(index):
    _, without = editing.remove(index, MIXED)
    assert torch.equal(*(one.head.activations(index.features) for one in (index, without)))
    _, later = editing.remove(without, PURE)
    assert not later.head.weights[[MIXED, PURE]].any()
    assert later.head.listed and not {MIXED, PURE} & set(later.head.listed)


def test_a_merge_is_the_strongest_of_its_members_on_each_patch(index):
    _, after = editing.merge(index, [2, 3])
    old, new = (one.head.activations(index.features) for one in (index, after))
    assert torch.equal(new[..., 8], torch.maximum(old[..., 2], old[..., 3]))
    assert set(after.head.listed) == {0, 1, 4, 5, 6, 7, 8}
    assert after.head.weights[8].all()


def test_halves_of_one_concept_are_duplicates_and_two_concepts_are_not(index):
    same = index.of(PURE).gallery.patches.tolist()[:4]
    halves = split(index, PURE, dict(zip(same, "AABB", strict=True)), SplitSettings())
    labels = {photo * CELLS: concept_of(photo * CELLS) for photo in range(6)}
    both = split(halves.index, MIXED, labels, SplitSettings())
    assert [pair.prototypes for pair in editing.duplicates(both.index)] == [(8, 9)]


def test_a_named_prototype_stays_listed_when_it_loses_its_votes(index):
    silent = index.head.weights.index_fill(0, torch.tensor([2, 3]), 0)
    _, named = index.after(Edit(names={2: "wing"})).reweighed(Edit(), silent)
    assert named.head.listed == (0, 1, 2, 4, 5, 6, 7)


def test_only_a_new_class_may_take_up_a_prototype_that_was_never_listed(index):
    labels = dict(zip([0, 27, 9, 36, 18, 45], "AABBCC", strict=True))
    head = split(index, MIXED, labels, SplitSettings()).index.head
    # The three children give the classes away, but are made to look like the background's sinks.
    hidden = replace(
        head, weights=head.weights.index_fill(0, torch.tensor([8, 9, 10]), 0), edited=frozenset()
    )
    two_classes = Index.build(hidden.for_classes([0, 1]), index.features, index.labels)
    weights = editing.with_classes(two_classes, 3).head.weights
    assert not weights[8:, :2].any()
    assert weights[10, 2] > 0
