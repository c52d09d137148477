"""Interpretable image classifiers that people can correct."""

from os import PathLike
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from yoursprotop.concepts.bundle import Classifier


def load(file: str | PathLike[str]) -> "Classifier":
    """Open an exported bundle as a `torch.nn.Module` with `predict` and `explain`."""
    # Importing torch takes seconds, which `yoursprotop --help` should not.
    from yoursprotop.concepts import bundle

    return bundle.load(file)
