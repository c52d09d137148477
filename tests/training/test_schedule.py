from collections import Counter
from itertools import pairwise

import pytest

from yoursprotop.schemas.training import TrainingOptions
from yoursprotop.training.pipnet.recipe import recipe_for
from yoursprotop.training.pipnet.schedule import LossWeights, schedule


def planned(layout, photos, classes, **options):
    recipe = recipe_for(TrainingOptions(**options), layout, photos, seed=0)
    return recipe, schedule(recipe, photos, classes)


def epochs_of(steps):
    return list(Counter(step.phase for step in steps if step.place == 0).values())


def test_the_whole_of_cub_gets_the_papers_run():
    _, steps = planned("cub", 5994, 200)
    pretraining, training = steps[: 10 * 47], steps[10 * 47 :]
    assert (epochs_of(steps), len(training)) == ([10, 3, 7, 50], 60 * 94)
    assert [step.losses for step in pretraining[::47]] == [
        LossWeights(epoch / 10, 5, 0) for epoch in range(1, 11)
    ]
    assert {step.losses for step in training[: 3 * 94]} == {LossWeights(0, 0, 2)}
    assert {step.losses for step in training[3 * 94 :]} == {LossWeights(5, 2, 2)}
    for part in (pretraining, training):
        rates = [part[place].rate for place in (0, len(part) // 2, -1)]
        assert rates == pytest.approx([5e-4, 2.525e-4, 5e-6], rel=0.01)
    assert [step.class_rate for step in training[::940]] == pytest.approx([0.05] * 6)
    assert [step.class_rate for step in training[939::940]] == pytest.approx([1e-3] * 6, rel=0.01)
    assert {step.shrinkage for step in training} == {2e-3}


@pytest.mark.parametrize(
    ("layout", "preset", "expected"),
    [
        ("cars", None, (5e-4, 256, 256, 228, 0.5)),
        ("pets", None, (1e-4, 272, 272, 232, 0.02)),
        ("funnybirds", None, (5e-4, 256, 232, 228, 0.02)),
        ("folders", None, (5e-4, 256, 232, 228, 0.02)),
        ("folders", "pets", (1e-4, 272, 272, 232, 0.02)),
    ],
)
def test_a_layout_brings_its_preset_unless_one_is_named(layout, preset, expected):
    recipe, _ = planned(layout, 2953, 37, preset=preset)
    early, late = recipe.pretraining_augmentation, recipe.augmentation
    assert (recipe.rate, early.resize, late.resize, late.shared_crop, late.saturation) == expected


def test_a_small_run_keeps_every_phase_and_ends_at_the_lowest_rate():
    recipe, steps = planned("cub", 900, 30, epochs=13)
    assert (recipe.batch, recipe.rate) == (32, pytest.approx(5e-4 / 2**0.5))
    assert epochs_of(steps) == [3, 1, 2, 10]
    rates = [step.class_rate for step in steps if step.phase != "pretraining"]
    assert sum(after > before for before, after in pairwise(rates)) == 2
    assert rates[-1] == pytest.approx(1e-3, rel=0.02)
    assert sum(step.shrinkage for step in steps) == pytest.approx(1.5)


def test_shrinkage_never_outruns_what_a_useful_weight_can_gain():
    _, steps = planned("folders", 64, 2, epochs=2, pretraining_epochs=0)
    assert [(s.shrinkage - 2e-3) / s.class_rate for s in steps] == pytest.approx([0.3] * 4)
