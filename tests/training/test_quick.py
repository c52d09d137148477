"""Made-up features: an object of three parts and a plain body wanders over a background."""

import math

import pytest
import torch
from torch.nn import functional

from yoursprotop.concepts import editing
from yoursprotop.concepts.index import Index
from yoursprotop.concepts.splitting import SplitSettings, split
from yoursprotop.net.head import decide
from yoursprotop.training.foreground import find_foreground
from yoursprotop.training.parts import PartSearch
from yoursprotop.training.quick import QuickFit, fit_head, with_parts_of_new_classes
from yoursprotop.training.tuning import NO_PART, Tuning, anchor_loss

GRID, WIDTH, BACKGROUND, BODY = 10, 48, 0, 1
PARTS = {2: (0, 0), 3: (0, 4), 4: (4, 2)}  # and where each lies on the object
SETTINGS = QuickFit(parts=PartSearch(per_class=3, candidates=12), tuning=Tuning(least_steps=40))


def scenes(labels, seed):
    """Features, and what each patch shows."""
    noise, axes = torch.Generator().manual_seed(seed), torch.eye(WIDTH)
    shows = torch.full((len(labels), GRID, GRID), BACKGROUND)
    for photo, (top, left) in zip(
        shows, torch.randint(1, 5, (len(labels), 2), generator=noise), strict=True
    ):
        photo[top : top + 5, left : left + 5] = BODY
        for part, (down, across) in PARTS.items():
            photo[top + down, left + across] = part
    shows = shows.flatten(1)
    on_object = (shows != BACKGROUND)[..., None] * (axes[5] + 0.5 * axes[6 + labels][:, None])
    features = axes[shows] + on_object + 0.06 * torch.randn(*shows.shape, WIDTH, generator=noise)
    features = functional.normalize(features - features.mean(dim=(0, 1)), dim=-1)
    return (features * WIDTH**0.5).half(), shows


LABELS = torch.arange(48) % 3
FEATURES, SHOWS = scenes(LABELS, 0)
UNSEEN, _ = scenes(LABELS, 1)


@pytest.fixture(scope="module")
def head():
    return fit_head(FEATURES, LABELS, 3, SETTINGS)


def test_the_foreground_is_the_object_wherever_it_lies():
    on_object = find_foreground(FEATURES.float())(FEATURES.float()) > 0.5
    assert (on_object == (SHOWS != BACKGROUND)).float().mean() > 0.99


def test_each_class_gets_one_pure_prototype_for_each_part_and_none_for_the_body(head):
    index = Index.build(head, FEATURES, LABELS)
    found = []
    for prototype in head.voting:
        gallery = index.postings[prototype].gallery
        (part,) = SHOWS.flatten()[gallery.patches].unique().tolist()
        (label,) = LABELS[gallery.photos].unique().tolist()
        assert head.weights[prototype].argmax() == label
        found.append((label, part))
    assert sorted(found) == [(label, part) for label in range(3) for part in PARTS]


def test_unseen_photos_are_classified_and_an_empty_scene_is_abstained_on(head):
    assert torch.equal(decide(head.scores(UNSEEN)), LABELS)
    assert head.scores(FEATURES[:1, SHOWS[0] == BACKGROUND]).max() == 0


def test_a_seed_repeats_a_fit(head):
    again = fit_head(FEATURES, LABELS, 3, SETTINGS)
    assert torch.equal(again.root.kernels, head.root.kernels)
    assert torch.equal(again.weights, head.weights)


@pytest.mark.parametrize("photos", [[0, 1], [0, 1, 3, 6, 9, 12, 15, 18, 21]])
def test_a_class_of_one_photo_is_learned(photos):
    head = fit_head(FEATURES[photos], LABELS[photos], 2, SETTINGS)
    assert torch.equal(decide(head.scores(FEATURES[photos])), LABELS[photos])


def test_blank_photos_give_a_finite_model():
    head = fit_head(torch.zeros(4, 9, WIDTH).half(), torch.tensor([0, 1, 0, 1]), 2, SETTINGS)
    assert head.root.kernels.isfinite().all()
    assert head.weights.isfinite().all()


def test_a_new_class_gets_its_own_parts_and_every_edit_stays():
    old = LABELS < 2
    index = Index.build(
        fit_head(FEATURES[old], LABELS[old], 2, SETTINGS), FEATURES[old], LABELS[old]
    )
    labels = dict(zip(index.postings[0].gallery.patches.tolist(), "AABB", strict=False))
    before = editing.remove(split(index, 0, labels, SplitSettings()).index, 1)[1].head

    after = with_parts_of_new_classes(before, FEATURES, LABELS, 3, SETTINGS)
    assert set(after.listed) == {*before.listed, *before.new_ids(3)}
    assert (after.branches, after.removed) == (before.branches, before.removed)
    assert torch.equal(after.root.only(2).kernels, before.root.only(2).kernels)
    assert torch.equal(decide(after.scores(UNSEEN)), LABELS)


def test_the_anchor_loss_is_minus_the_log_of_the_peaks_share_of_its_map():
    maps = torch.tensor([[[0.6, 0.5], [0.2, 0.1]]]).log()  # one photo, two cells, two parts
    assert anchor_loss(maps, torch.tensor([[0, NO_PART]])) == pytest.approx(-math.log(0.75))
    assert anchor_loss(maps, torch.tensor([[NO_PART, NO_PART]])) == 0
