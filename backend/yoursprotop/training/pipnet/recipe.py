"""PIP-Net's settings for each data set, and how they are fitted to a smaller run."""

import math
from dataclasses import dataclass, replace

from yoursprotop.schemas.presets import EPOCHS, PresetName
from yoursprotop.schemas.training import TrainingOptions

# A collection too small for this many steps an epoch gets smaller batches, down to a limit: the
# tanh loss asks every prototype to show in every batch.
LEAST_STEPS_AN_EPOCH = 40
LEAST_BATCH = 32


@dataclass(frozen=True)
class Augmentation:
    resize: int = 232
    shared_crop: int = 228
    saturation: float = 0.02  # colour tells species apart, but not models of car


@dataclass(frozen=True)
class Recipe:
    """The defaults are the paper's for CUB."""

    pretraining_epochs: int = 10
    epochs: int = EPOCHS
    class_only_epochs: int = 3
    frozen_epochs: int = 10  # the early stages train after these
    restart_epochs: int = 10
    batch: int = 64  # pretraining takes twice as many
    rate: float = 5e-4
    class_rate: float = 0.05
    last_class_rate: float = 0.001
    # The original takes 1e-3 a step, and on CUB as much again while it evaluates.
    shrinkage: float = 2e-3
    least_total_shrinkage: float = 1.5  # takes a weight that nothing holds up from its start to 0
    pretraining_augmentation: Augmentation = Augmentation(resize=256)
    augmentation: Augmentation = Augmentation()
    prototypes: int | None = None  # None: the backbone's channels, with no kernel layer
    mixed_precision: bool = True
    seed: int = 0


_CARS = Augmentation(resize=256, saturation=0.5)
_PETS = Augmentation(resize=272, shared_crop=232)
PRESETS: dict[PresetName, Recipe] = {
    "cub": Recipe(),
    "cars": Recipe(pretraining_augmentation=_CARS, augmentation=_CARS),
    "pets": Recipe(pretraining_augmentation=_PETS, augmentation=_PETS, rate=1e-4),
    "funnybirds": Recipe(),
}


def recipe_for(options: TrainingOptions, layout: str, photos: int, seed: int) -> Recipe:
    """The preset as it is at the paper's scale, with its proportions kept in a smaller run."""
    own: PresetName = next((name for name in PRESETS if name == layout), "cub")
    paper = PRESETS[options.preset or own]
    batch = options.batch or min(max(photos // LEAST_STEPS_AN_EPOCH, LEAST_BATCH), paper.batch)

    def shortened(epochs: int) -> int:
        return min(epochs, math.ceil(epochs * options.epochs / paper.epochs))

    pretraining = options.pretraining_epochs
    return replace(
        paper,
        pretraining_epochs=(
            shortened(paper.pretraining_epochs) if pretraining is None else pretraining
        ),
        epochs=options.epochs,
        class_only_epochs=shortened(paper.class_only_epochs),
        frozen_epochs=shortened(paper.frozen_epochs),
        restart_epochs=5 if options.epochs <= 30 else paper.restart_epochs,
        batch=batch,
        # Adam's noise stays the same if the rate follows the root of the batch.
        rate=options.rate or paper.rate * math.sqrt(min(1, batch / paper.batch)),
        prototypes=options.prototypes,
        mixed_precision=options.mixed_precision,
        seed=seed,
    )
