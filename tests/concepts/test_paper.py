import math

import pytest
import torch

from tests.planted import MIXED, true_labels
from yoursprotop.concepts.paper import REFERENCE, PaperSplit, reference_set, split_loss
from yoursprotop.concepts.splitting import SplitSettings, split


@pytest.mark.parametrize(
    ("activations", "target", "by_hand"),
    [
        ([0.5, 0.25], 0, 0.693147),  # -ln 0.5
        ([0.5, 0.25], 1, 1.386294),  # -ln 0.25
        ([0.5, 0.25], REFERENCE, 1.561658),  # 2 * ((0.693147 - 0.1) + (0.287682 - 0.1))
        ([0.05, 0.2], REFERENCE, 0.246287),  # 2 * (0 + (0.223144 - 0.1))
        ([0.09, 0.01], REFERENCE, 0.0),  # -ln 0.91 is under kappa
        ([0.0, 1.0], 0, 18.420681),  # -ln epsilon
        ([0.1, 0.1, 0.8], 2, 0.223144),
    ],
)
def test_the_loss_matches_equations_3_and_4(activations, target, by_hand):
    loss = split_loss(torch.tensor([activations]), torch.tensor([target]), PaperSplit())
    assert loss.item() == pytest.approx(by_hand, abs=1e-5)


def test_the_loss_is_the_mean_over_all_three_sets():
    activations = torch.tensor([[0.5, 0.25]] * 3)
    loss = split_loss(activations, torch.tensor([0, 1, REFERENCE]), PaperSplit())
    assert loss.item() == pytest.approx((0.693147 + 1.386294 + 1.561658) / 3, abs=1e-5)


def test_the_reference_set_comes_from_other_galleries_and_has_no_labelled_patch(index):
    labelled = index.postings[1].gallery.patches[:9]
    chosen = reference_set(index, MIXED, labelled, PaperSplit(), torch.Generator().manual_seed(0))
    others = [index.postings[one].gallery.patches for one in index.head.leaves - {MIXED}]
    assert len(chosen) == len(others)
    assert torch.isin(chosen, torch.cat(others)).all()
    assert not torch.isin(chosen, labelled).any()


def test_only_the_new_kernels_and_their_class_weights_change(index):
    after = split(index, MIXED, true_labels(), SplitSettings("paper")).index.head
    assert torch.equal(after.root.kernels[:7], index.head.root.kernels[1:])
    assert torch.equal(after.weights[1:8], index.head.weights[1:])
    assert (after.weights >= 0).all()
    assert not after.weights[MIXED].any()


def test_the_new_kernels_start_as_copies(index):
    still = SplitSettings("paper", paper=PaperSplit(rate=0, most_steps=1))
    done = split(index, MIXED, true_labels(), still)
    assert torch.equal(done.index.head.root.kernels[7:], index.head.root.kernels[[MIXED, MIXED]])
    assert not done.converged


def test_class_weights_are_redrawn_like_the_others(index):
    untuned = PaperSplit(most_steps=1, weight_rate=0, weight_shrinkage=0)
    splits = (
        split(index, MIXED, true_labels(), SplitSettings("paper", seed, paper=untuned))
        for seed in range(60)
    )
    drawn = torch.cat([done.index.head.weights[8:].flatten() for done in splits]).numpy()
    others = index.head.weights[1:].double().numpy()
    assert drawn.mean() == pytest.approx(
        others.mean(), abs=3 * float(others.std()) / math.sqrt(len(drawn))
    )
    assert drawn.std() == pytest.approx(others.std(), rel=0.2)


def test_a_seed_repeats_a_split_and_another_does_not(index):
    first, again, other = (
        split(index, MIXED, true_labels(), SplitSettings("paper", seed)).index.head.root.kernels
        for seed in (1, 1, 2)
    )
    assert torch.equal(first, again)
    assert not torch.equal(first, other)
