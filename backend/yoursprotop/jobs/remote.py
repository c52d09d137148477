"""What runs in Ray's worker processes.

The API imports this module only to name these, so torch is imported inside them.
"""

import os
from typing import Any

from yoursprotop.data.folder import Shelf
from yoursprotop.jobs.uploads import UploadedFit
from yoursprotop.links import PictureLinks
from yoursprotop.schemas.changes import VersionRef

FIT_NICENESS = 10  # so that a fit yields the cores to a split


class Worker:
    """Keeps models and their indexes in memory between calls."""

    def __init__(self, shelf: Shelf, links: PictureLinks, threads: int) -> None:
        import torch

        from yoursprotop.engine.operations import Engine

        torch.set_num_threads(threads)
        self._engine = Engine(shelf, links)

    def call(self, ref: VersionRef, operation: str, arguments: tuple[Any, ...]) -> Any:
        return getattr(self._engine.at(ref), operation)(*arguments)

    def close_models(self) -> None:
        self._engine.close()

    def ping(self) -> None:
        """Answers once the imports are done."""


def fit_upload(fit: UploadedFit, shelf: Shelf, threads: int) -> None:
    os.nice(FIT_NICENESS)
    import torch

    from yoursprotop.engine import fitting
    from yoursprotop.engine.stored import StoredModel

    torch.set_num_threads(threads)
    with fit.upload.unpacked() as photos:
        if fit.base is None:
            fitting.fit(photos, fit.draft, fit.backbone, fit.seed, fit.upload.report)
        else:
            base = StoredModel(fit.base.model, shelf.model(fit.base.model))
            fitting.extend(photos, fit.draft, base, fit.base.version, fit.upload.report)
