"""The names that `train` takes. They need no import, so that `--help` stays quick."""

from typing import Literal

PresetName = Literal["cub", "cars", "pets", "funnybirds"]
Grid = Literal["fine", "coarse"]

EPOCHS = 60
