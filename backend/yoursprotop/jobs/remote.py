"""What runs in Ray's worker processes.

The API imports this module only to name these, so torch is imported inside them.
"""

import gc
import os
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from typing import Any

from yoursprotop.data.folder import Shelf
from yoursprotop.errors import Unavailable, UserError
from yoursprotop.jobs.uploads import UploadedFit
from yoursprotop.links import PictureLinks
from yoursprotop.progress import Unwanted, quietly
from yoursprotop.schemas.changes import VersionRef
from yoursprotop.schemas.cluster import Placement
from yoursprotop.schemas.resources import Progress
from yoursprotop.schemas.training import TrainingOptions
from yoursprotop.settings import share_cores

# Reads have threads of their own, so they pass a job, and neither holds up a cancellation.
READ_THREADS = 3
OTHER_THREADS = {"job": 1, "slow": 1, "control": 1}
FIT_NICENESS = 15  # so that a fit yields the cores to a split


class Worker:
    """Keeps models and their indexes in memory between calls, and runs one job at a time."""

    def __init__(
        self, shelf: Shelf, links: PictureLinks, node: str, on_gpu: bool, threads: int
    ) -> None:
        share_cores()
        from yoursprotop.engine.operations import Engine

        self._shelf = shelf
        self._threads = threads
        self._engine = Engine(shelf, links)
        self._wide = ThreadPoolExecutor(1, thread_name_prefix="wide")
        self._wide_is_free = threading.Lock()
        self._gpu = os.environ["CUDA_VISIBLE_DEVICES"] if on_gpu else None  # as Ray assigned it
        self._node = node
        self._unwanted: str | None = None
        self._progress: tuple[str, Progress] | None = None

    def start(self, likely: VersionRef | None, wide: int = 1) -> str | None:
        """Get ready, with the version most likely to be asked for in memory. Gives the GPU.

        One prediction at a time takes `wide` cores, if that is more than the worker's share.
        """
        import torch

        if not self._shelf.path.is_dir():
            raise Unavailable("This node does not see the workspace. Mount it at the same path.")
        self._wide.submit(_use_threads, max(wide, self._threads)).result()
        _use_threads(self._threads)
        # The first optimiser that a process makes imports a large part of torch.
        torch.optim.Adam([torch.zeros(1, requires_grad=True)])
        # Looking through torch's objects for garbage would stall a call for 0.2 s now and then.
        gc.freeze()
        if likely:
            with suppress(UserError, OSError):
                self._engine.at(likely).warm()
        return self._gpu

    def read(self, ref: VersionRef, operation: str, arguments: tuple[Any, ...]) -> Any:
        def answer() -> Any:
            with _within_gpu_memory():
                return getattr(self._engine.at(ref), operation)(*arguments)

        if operation != "predict" or not self._wide_is_free.acquire(blocking=False):
            return answer()
        try:
            return self._wide.submit(answer).result()
        finally:
            self._wide_is_free.release()

    def run(
        self, job: str, ref: VersionRef, operation: str, arguments: tuple[Any, ...]
    ) -> tuple[Any, Placement]:
        def report(stage: str, done: int, total: int) -> None:
            if self._unwanted == job:
                raise Unwanted
            self._progress = job, Progress(stage=stage, done=done, total=total)

        started = time.time()
        with _within_gpu_memory():
            outcome = getattr(self._engine.at(ref, report), operation)(*arguments)
        return outcome, Placement(
            node=self._node, gpu=self._gpu, started=started, ended=time.time()
        )

    def check_in(self, job: str, wanted: bool) -> Progress | None:
        if not wanted:
            self._unwanted = job
        latest = self._progress
        return latest[1] if latest and latest[0] == job else None

    def close_models(self) -> None:
        self._engine.close()

    def ping(self) -> None:
        """Fails once the process is gone."""


class Fitter:
    """One device's share of one fit. It is killed with the fit, which frees all that it held."""

    def __init__(self, upload: UploadedFit, shelf: Shelf, gpu: str | None, threads: int) -> None:
        # The slots hold the whole GPU in Ray's books, so this process is pointed at it by hand.
        os.environ["CUDA_VISIBLE_DEVICES"] = gpu or ""
        os.nice(FIT_NICENESS)
        share_cores()
        import torch

        torch.set_num_threads(threads)
        self._upload = upload
        self._shelf = shelf

    def open(self) -> int:
        """Read the collection and load the backbone. Gives the number of photos."""
        from yoursprotop.engine.fitting import Extension, FirstFit
        from yoursprotop.engine.stored import StoredModel

        asked = self._upload
        with asked.upload.unpacked() as photos, _within_gpu_memory():
            if asked.base is None:
                self._fit: FirstFit | Extension = FirstFit(
                    photos, asked.draft, asked.backbone, asked.seed
                )
            else:
                base = StoredModel(asked.base.model, self._shelf.model(asked.base.model))
                self._fit = Extension(photos, asked.draft, base, asked.base.version)
        return len(self._fit.extraction.collection.photos)

    def train(self, options: TrainingOptions) -> None:
        """The whole of a full training, from its last checkpoint if there is one."""
        from yoursprotop.engine.training import train_model

        asked = self._upload
        with asked.upload.unpacked() as photos, _within_gpu_memory():
            report = asked.upload.report
            train_model(photos, asked.draft, asked.backbone, options, asked.seed, report)

    def extract(self, start: int) -> None:
        with self._upload.upload.unpacked(), _within_gpu_memory():
            self._fit.extraction.shard(start, quietly)

    def finish(self) -> None:
        with self._upload.upload.unpacked(), _within_gpu_memory():
            self._fit.finish(self._upload.upload.report)


def _use_threads(count: int) -> None:
    """In this thread for good, and in those that have not used torch yet."""
    import torch

    torch.get_num_threads()  # or this thread's first use of torch would take a later count
    torch.set_num_threads(count)


@contextmanager
def _within_gpu_memory() -> Iterator[None]:
    import torch

    try:
        yield
    except torch.OutOfMemoryError as error:
        # The traceback's frames hold the tensors that filled the memory.
        error.__traceback__ = None
        torch.cuda.empty_cache()
        raise Unavailable(
            "The GPU ran out of memory. Free some, or give each GPU fewer slots, and try again."
        ) from None
