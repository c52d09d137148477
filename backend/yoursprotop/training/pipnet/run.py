"""A whole run, saved often enough that a kill costs minutes and changes nothing."""

import hashlib
import time
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path
from statistics import fmean

from yoursprotop.files import Document
from yoursprotop.net.backbone import Backbone
from yoursprotop.net.head import Head
from yoursprotop.net.tensors import load_tensors, save_tensors
from yoursprotop.progress import Report
from yoursprotop.schemas.training import Epoch
from yoursprotop.training.extraction import identity
from yoursprotop.training.pipnet.learner import Learner
from yoursprotop.training.pipnet.loading import Example, batches
from yoursprotop.training.pipnet.network import PipNet
from yoursprotop.training.pipnet.recipe import Recipe
from yoursprotop.training.pipnet.schedule import Step, schedule

SAVING_SECONDS = 300  # and at the end of every epoch

OnEpoch = Callable[[Epoch], None]


class Checkpoint(Document):
    steps: int = 0
    epochs: tuple[Epoch, ...] = ()
    figures: tuple[dict[str, float], ...] = ()  # of the unfinished epoch's steps


def train(
    backbone: Backbone,
    examples: Sequence[Example],
    classes: int,
    recipe: Recipe,
    checkpoints: Path,
    report: Report,
    on_epoch: OnEpoch,
) -> tuple[Head, tuple[Epoch, ...]]:
    """Train the backbone in place. Gives the head before its pruning, and the curves."""
    file = checkpoints / f"{_fingerprint(backbone, examples, recipe)}.safetensors"
    network = PipNet(backbone, classes, recipe.prototypes, recipe.seed)
    learner, at = Learner(network, recipe.mixed_precision), Checkpoint()
    if file.exists():
        at, tensors = load_tensors(file, Checkpoint)
        learner.restore(tensors)

    steps, saved = schedule(recipe, len(examples), classes), time.monotonic()
    stage = f"Training on from step {at.steps}" if at.steps else "Training"
    report(stage, at.steps, len(steps))
    with closing(batches(examples, steps[at.steps :], recipe)) as loaded:
        for step, batch in zip(steps[at.steps :], loaded, strict=True):
            figures, epochs = (*at.figures, learner.learn(batch, step)), at.epochs
            if ended := step.place == step.batches - 1:
                figures, epochs = (), (*epochs, _summary(step, figures, network))
            at = Checkpoint(steps=at.steps + 1, epochs=epochs, figures=figures)
            if ended or time.monotonic() - saved >= SAVING_SECONDS:
                save_tensors(file, at, learner.state())
                saved = time.monotonic()
            if ended:
                on_epoch(epochs[-1])
            report(stage, at.steps, len(steps))

    backbone.load_state_dict(network.backbone.state_dict())
    return network.head(), at.epochs


def _summary(last: Step, figures: Sequence[dict[str, float]], network: PipNet) -> Epoch:
    means = {name: fmean(step[name] for step in figures) for name in figures[0]}
    if last.losses.classes:
        means["prototypes_per_class"] = (network.weights > 0).sum(dim=0).float().mean().item()
    unused = dict.fromkeys(Epoch.model_fields)
    return Epoch.model_validate({**unused, **means, "epoch": last.epoch, "phase": last.phase})


def _fingerprint(backbone: Backbone, examples: Sequence[Example], recipe: Recipe) -> str:
    """Another run's checkpoint is never taken up, nor overwritten."""
    photos = [(one.picture.stem, one.label, one.box) for one in examples]  # named by content
    return hashlib.sha256(identity(backbone) + ascii((recipe, photos)).encode()).hexdigest()[:32]
