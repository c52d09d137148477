"""What can be chosen for a full training, and the curves that it leaves."""

from typing import Annotated, Literal

from pydantic import Field

from yoursprotop.schemas.base import Answer, Body
from yoursprotop.schemas.presets import EPOCHS, Grid, PresetName

Phase = Literal["pretraining", "class weights", "last stages", "whole network"]


class TrainingOptions(Body):
    """What is left out follows the preset, fitted to the size of the collection."""

    preset: PresetName | None = Field(None, description="By default, that of the photos' layout.")
    grid: Grid = Field("fine", description="26 or 13 cells a side; 28 or 14 on a ResNet.")
    epochs: Annotated[int, Field(ge=1, le=10_000)] = EPOCHS
    pretraining_epochs: Annotated[int | None, Field(ge=0, le=10_000)] = None
    batch: Annotated[int | None, Field(ge=2, le=4096)] = None
    rate: Annotated[float | None, Field(gt=0, le=1, description="The backbone's.")] = None
    prototypes: Annotated[
        int | None, Field(ge=2, le=8192, description="Adds a layer of this many kernels.")
    ] = None
    mixed_precision: bool = True


class Epoch(Answer):
    """Means over an epoch's augmented training photos. What its phase does not use is null."""

    epoch: int = Field(description="Counted from 1, through pretraining and training.")
    phase: Phase
    loss: float = Field(description="The weighted sum of the three below.")
    alignment_loss: float | None
    tanh_loss: float | None
    class_loss: float | None
    accuracy: float | None
    prototypes_per_class: float | None = Field(description="Class weights above 0, at its end.")
