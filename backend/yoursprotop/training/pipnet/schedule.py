"""Every step of a run, worked out beforehand, so that a step's number is all a resume needs."""

import math
from dataclasses import dataclass

from yoursprotop.schemas.training import Phase
from yoursprotop.training.pipnet.recipe import Recipe

LAST_RATE = 0.01  # of the backbone's first
# Adam moves a weight by its rate at most, and by less if the weight's class is in few batches.
# Shrinkage past this share of that would take the useful weights with the rest.
MOST_SHRINKAGE = 0.3


@dataclass(frozen=True)
class LossWeights:
    alignment: float
    tanh: float
    classes: float


@dataclass(frozen=True)
class Step:
    epoch: int  # from 1, through pretraining and training
    place: int  # among the epoch's batches
    batches: int
    phase: Phase
    losses: LossWeights
    rate: float
    class_rate: float = 0
    shrinkage: float = 0


def schedule(recipe: Recipe, photos: int, classes: int) -> list[Step]:
    return [*_pretraining(recipe, photos), *_training(recipe, photos, classes)]


def _pretraining(recipe: Recipe, photos: int) -> list[Step]:
    epochs, batches = recipe.pretraining_epochs, _batches(photos, 2 * recipe.batch)
    steps = []
    for step in range(epochs * batches):
        done, place = divmod(step, batches)
        losses = LossWeights(alignment=(done + 1) / epochs, tanh=5, classes=0)
        rate = _cosine(recipe.rate, LAST_RATE * recipe.rate, step / (epochs * batches))
        steps.append(Step(done + 1, place, batches, "pretraining", losses, rate))
    return steps


def _training(recipe: Recipe, photos: int, classes: int) -> list[Step]:
    batches = _batches(photos, recipe.batch)
    count = recipe.epochs * batches
    # Whole cycles, so that a run of any length ends at the lowest rate.
    cycles = max(1, round(recipe.epochs / recipe.restart_epochs))
    class_rates = [
        _cosine(recipe.class_rate, recipe.last_class_rate, step * cycles % count / count)
        for step in range(count)
    ]
    # A short run makes up the shrinkage that it lacks where the rate is high enough to answer it.
    lacking = max(0, recipe.least_total_shrinkage - count * recipe.shrinkage)
    most = MOST_SHRINKAGE * math.sqrt(min(1, photos / batches / classes))
    extra = min(lacking / sum(class_rates), most)

    steps = []
    for step, class_rate in enumerate(class_rates):
        done, place = divmod(step, batches)
        phase: Phase = "last stages" if done < recipe.frozen_epochs else "whole network"
        losses = LossWeights(alignment=5, tanh=2, classes=2)
        if done < recipe.class_only_epochs:
            phase, losses = "class weights", LossWeights(alignment=0, tanh=0, classes=2)
        rate = _cosine(recipe.rate, LAST_RATE * recipe.rate, step / count)
        epoch = recipe.pretraining_epochs + done + 1
        shrinkage = recipe.shrinkage + extra * class_rate
        steps.append(Step(epoch, place, batches, phase, losses, rate, class_rate, shrinkage))
    return steps


def _batches(photos: int, size: int) -> int:
    """An epoch is cut into equal parts, as a small last batch would upset the tanh loss."""
    return math.ceil(photos / size)


def _cosine(first: float, last: float, progress: float) -> float:
    return last + (first - last) * (1 + math.cos(math.pi * progress)) / 2
