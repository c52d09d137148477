"""Batches and single steps, on networks too small to need pretrained weights."""

import copy
from dataclasses import replace
from random import Random

import numpy as np
import pytest
import torch
from PIL import Image
from torch import nn

from yoursprotop.errors import BadInput
from yoursprotop.net.backbone import Backbone
from yoursprotop.progress import quietly
from yoursprotop.training.losses import alignment_loss, class_loss, tanh_loss
from yoursprotop.training.pipnet import learner, run
from yoursprotop.training.pipnet.depthwise import Depthwise, quicken_depthwise
from yoursprotop.training.pipnet.loading import Example, batches
from yoursprotop.training.pipnet.network import PipNet
from yoursprotop.training.pipnet.recipe import Augmentation, Recipe
from yoursprotop.training.pipnet.schedule import schedule
from yoursprotop.training.pipnet.views import two_views

# One epoch of each phase.
SHORT = Recipe(pretraining_epochs=1, epochs=3, class_only_epochs=1, frozen_epochs=2, batch=3)
STEPS = {step.phase: step for step in schedule(replace(SHORT, batch=6), 6, 2)}


def tiny(architecture="test_convnext"):
    torch.manual_seed(0)
    return Backbone.pipnet(architecture, fine=False, pretrained=False)


@pytest.fixture(scope="module")
def examples(creatures):
    photos = sorted(creatures.glob("train/*/*"))[9:15]
    return [Example(photo, label=place // 3) for place, photo in enumerate(photos)]


@pytest.fixture(scope="module")
def batch(examples):
    (only,) = batches(examples, [STEPS["whole network"]], SHORT)
    return only


def test_two_views_differ_but_show_the_same_place():
    photo = Image.new("RGB", (300, 200))
    photo.paste("white", (90, 60, 120, 80))
    centres, differing = [], 0
    for seed in range(30):
        views = two_views(photo, Augmentation(), Random(seed))
        first, second = (np.argwhere(view[..., 0] > view.max() / 2).mean(axis=0) for view in views)
        assert np.abs(first - second).max() < 6  # the crops are up to 4 pixels apart
        centres.append(first)
        differing += not np.array_equal(*views)
    assert np.ptp(centres, axis=0).min() > 40
    assert differing > 25


def test_an_epoch_shows_each_photo_once_and_only_pretraining_looks_outside_the_box(tmp_path):
    photo = Image.new("RGB", (100, 100), "red")
    photo.paste("blue", (50, 0, 100, 100))
    photo.save(tmp_path / "photo.png")
    examples = [Example(tmp_path / "photo.png", label, (0.5, -1, 2, 1)) for label in range(7)]
    steps, orders = schedule(SHORT, 7, 7), {}
    for step, batch in zip(steps, batches(examples, steps, SHORT), strict=True):
        orders.setdefault(step.epoch, []).extend(batch.labels.tolist())
        red = batch.views[:, :, 0].int() - batch.views[:, :, 1] > 50
        assert red.any() == (step.phase == "pretraining")
    assert [sorted(order) for order in orders.values()] == [list(range(7))] * 4
    assert len(set(map(tuple, orders.values()))) == 4


def test_the_quick_depthwise_convolution_has_torchs_gradients():
    plain = nn.Conv2d(5, 5, 7, padding=3, groups=5)
    quick = copy.deepcopy(plain)
    quicken_depthwise(quick)
    assert isinstance(quick, Depthwise)
    photos = torch.randn(3, 5, 9, 11, requires_grad=True)
    expected, found = (
        torch.autograd.grad(layer(photos).sin().sum(), [photos, *layer.parameters()])
        for layer in (plain, quick)
    )
    torch.testing.assert_close(found, expected, rtol=1e-4, atol=1e-4)


@pytest.mark.parametrize("memory_share", [0.5, 0], ids=["in chunks", "recomputed"])
def test_a_step_has_the_gradient_of_one_plain_pass(batch, monkeypatch, memory_share):
    monkeypatch.setattr(learner, "MEMORY_SHARE", memory_share)
    network = PipNet(tiny(), 2, 16, seed=0)
    plain = copy.deepcopy(network).requires_grad_()
    first, second = (plain.activations(view, False) for view in batch.views.unbind(1))
    pooled = torch.stack([first.amax(dim=1), second.amax(dim=1)])
    classes = class_loss(pooled.flatten(0, 1) @ plain.weights, batch.labels.repeat(2))
    loss = 5 * alignment_loss(first, second) + 2 * tanh_loss(pooled) + 2 * classes
    loss.backward()

    learning = learner.Learner(network, mixed_precision=False)
    assert learning.learn(batch, STEPS["whole network"])["loss"] == pytest.approx(loss.item(), 1e-4)
    moments = {name: t.cpu() for name, t in learning.state().items() if name.endswith("exp_avg")}
    ordered = [*plain.backbone.parameters(), *plain.kernels.parameters(), plain.weights]
    # After its first step, Adam's mean holds a tenth of the gradient.
    expected = {
        f"optimiser.{place}.exp_avg": one.grad / 10
        for place, one in enumerate(ordered)
        if one.grad is not None
    }
    torch.testing.assert_close(moments, expected, rtol=0.01, atol=1e-4)


@pytest.mark.parametrize(
    ("architecture", "last", "early"),
    [
        ("test_convnext", {"stages.3"}, {"stem", "stages.0", "stages.1", "stages.2"}),
        ("test_resnet", {"layer3", "layer4"}, {"layer2"}),
    ],
)
def test_each_phase_changes_its_own_parts(batch, architecture, last, early):
    def part(name):
        words = name.removeprefix("backbone.network.").split(".")
        return ".".join(words[: 2 if words[0] == "stages" else 1])

    network = PipNet(tiny(architecture), 2, 16, seed=0)
    learning, changed = learner.Learner(network, mixed_precision=True), []
    for step in STEPS.values():
        before = copy.deepcopy(dict(network.named_parameters()))
        learning.learn(batch, step)
        changed.append(
            {part(n) for n, now in network.named_parameters() if not now.equal(before[n])}
        )
    last = {*last, "kernels"}
    assert changed == [last, {"weights"}, last | {"weights"}, last | early | {"weights"}]
    # Pretraining's step is not counted, as the optimiser starts anew after it.
    assert max(count for name, count in learning.state().items() if name.endswith(".step")) == 3
    kernel_bias = len(list(network.backbone.parameters())) + 1
    assert learning.state()[f"optimiser.{kernel_bias}.step"] == 2


def test_a_run_that_diverges_says_so(batch):
    network = PipNet(tiny(), 2, None, seed=0)
    network.weights.data[0, 0] = torch.nan
    with pytest.raises(BadInput, match="diverged in epoch 2"):
        learner.Learner(network, mixed_precision=False).learn(batch, STEPS["class weights"])


@pytest.mark.parametrize("architecture", ["test_convnext", "test_resnet"])
def test_a_seed_repeats_a_run_however_often_it_is_interrupted(
    examples, tmp_path, monkeypatch, architecture
):
    start, reached = tiny(architecture), []

    def trained(folder, recipe=SHORT, report=quietly):
        backbone = copy.deepcopy(start)
        head, epochs = run.train(backbone, examples, 2, recipe, folder, report, lambda epoch: None)
        return {**backbone.state_dict(), "weights": head.weights}, epochs

    def interrupt_each_step(stage, done, total):
        if done not in reached:
            reached.append(done)
            raise KeyboardInterrupt

    straight, curves = trained(tmp_path / "straight")
    monkeypatch.setattr(run, "SAVING_SECONDS", 0)
    for _ in range(8):
        with pytest.raises(KeyboardInterrupt):
            trained(tmp_path / "broken", report=interrupt_each_step)
    assert reached == list(range(8))
    monkeypatch.setattr(learner.Learner, "learn", None)  # no step is left to take
    resumed, same_curves = trained(tmp_path / "broken")
    torch.testing.assert_close(resumed, straight, rtol=0, atol=0)
    assert same_curves == curves

    monkeypatch.undo()
    assert trained(tmp_path / "broken", replace(SHORT, seed=1))[1] != curves
    assert len(list((tmp_path / "broken").iterdir())) == 2
