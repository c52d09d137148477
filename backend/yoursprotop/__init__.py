"""Interpretable image classifiers that people can correct."""

from importlib import import_module
from typing import TYPE_CHECKING

_HOMES = {
    "Version": "library",
    "fit": "library",
    "load": "concepts.bundle",
    "open_version": "library",
}
__all__ = ["Version", "fit", "load", "open_version"]

if TYPE_CHECKING:
    from yoursprotop.concepts.bundle import load
    from yoursprotop.library import Version, fit, open_version
else:
    # Importing torch takes seconds, which `yoursprotop --help` should not.
    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return __all__
