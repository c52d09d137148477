"""Each expected value is worked by hand from PIP-Net's formulas."""

from math import log, tanh

import pytest
import torch

from yoursprotop.training.losses import alignment_loss, class_loss, shrink, tanh_loss


def test_the_alignment_loss_is_minus_the_log_of_each_patchs_dot_product():
    first = torch.tensor([[0.5, 0.5], [0.9, 0.1]])
    second = torch.tensor([[1.0, 0.0], [0.2, 0.8]])
    assert alignment_loss(first, second).item() == pytest.approx(-(log(0.5) + log(0.26)) / 2)


def test_each_view_is_drawn_towards_the_other_in_one_of_the_two_directions():
    first = torch.tensor([[0.9, 0.1]], requires_grad=True)
    second = torch.tensor([[0.2, 0.8]], requires_grad=True)
    alignment_loss(first, second).backward()
    assert first.grad[0].tolist() == pytest.approx([-0.1 / 0.26, -0.4 / 0.26])
    assert second.grad[0].tolist() == pytest.approx([-0.45 / 0.26, -0.05 / 0.26])


def test_views_that_share_nothing_cost_a_finite_amount():
    assert alignment_loss(*torch.eye(2)).item() == pytest.approx(-log(1e-12))


def test_the_tanh_loss_sums_over_each_views_batch_apart():
    first = [[0.5, 0.0], [0.25, 0.0]]
    second = [[1.0, 0.1], [1.0, 0.2]]
    expected = -(log(tanh(0.75)) + log(1e-8) + log(tanh(2)) + log(tanh(0.3))) / 4
    assert tanh_loss(torch.tensor([first, second])).item() == pytest.approx(expected)


def test_the_class_loss_gives_a_class_the_odds_of_one_plus_its_squared_score():
    scores = torch.tensor([[3.0, 1.0, 0.0], [0.0, 2.0, 0.0]])  # odds of 10:2:1 and 1:5:1
    expected = -(log(10 / 13) + log(1 / 7)) / 2
    assert class_loss(scores, torch.tensor([0, 2])).item() == pytest.approx(expected)


def test_shrinking_stops_at_zero():
    weights = torch.tensor([1.0, 0.0005, -0.2])
    shrink(weights, 1e-3)
    assert weights.tolist() == pytest.approx([0.999, 0, 0])
