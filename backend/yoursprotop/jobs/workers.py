"""The warm Ray actors, and which of them gets a call."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING, Any, cast

from cachetools import LRUCache

from yoursprotop.data.folder import Shelf
from yoursprotop.errors import Unavailable, UserError
from yoursprotop.jobs.cluster import ray, usable_cpus
from yoursprotop.jobs.remote import Worker, fit_upload
from yoursprotop.jobs.uploads import UploadedFit
from yoursprotop.links import PictureLinks
from yoursprotop.schemas.changes import VersionRef

if TYPE_CHECKING:
    from yoursprotop.engine.operations import Operations

CALLS_PER_WORKER = 4  # one job, and room for reads to pass it
REMEMBERED_VERSIONS = 10_000
POLL_SECONDS = 0.2


class Workers:
    def __init__(self, shelf: Shelf, links: PictureLinks, count: int) -> None:
        self._shelf = shelf
        # Half of a GPU serves splits and the other half a fit.
        self._gpu_share = 0.5 if ray.cluster_resources().get("GPU") else 0
        actor: Any = ray.remote(Worker)
        warm = actor.options(
            num_cpus=0,
            num_gpus=int(1000 * self._gpu_share / count) / 1000,
            max_concurrency=CALLS_PER_WORKER,
            max_restarts=-1,
            max_task_retries=1,
        )
        threads = max(1, usable_cpus() // count)
        self._actors = [warm.remote(shelf, links, threads) for _ in range(count)]
        self._holders: LRUCache[str, int] = LRUCache(REMEMBERED_VERSIONS)
        self._idle = list(range(count))
        self._turns = threading.Condition()

    def __len__(self) -> int:
        return len(self._actors)

    def at(self, ref: VersionRef) -> "Operations":
        """For a quick call: the worker that holds the version, else one with no job."""
        with self._turns:
            worker = self._holders.setdefault(ref.version, self._idle[0] if self._idle else 0)
        return self._operations(worker, ref)

    @contextmanager
    def making(self, version: str, parent: VersionRef) -> Iterator["Operations"]:
        """For a job: a worker to itself, the one that holds the parent if that one is free."""
        with self._turns:
            self._turns.wait_for(lambda: self._idle)
            holder = self._holders.get(parent.version)
            worker = holder if holder is not None and holder in self._idle else self._idle[0]
            self._idle.remove(worker)
            self._holders[version] = worker
        try:
            yield self._operations(worker, parent)
        finally:
            with self._turns:
                self._idle.append(worker)
                self._turns.notify()

    def fit(self, fit: UploadedFit, wanted: Callable[[], bool]) -> None:
        """Run a fit in a process of its own, which is killed as soon as it is not `wanted`."""
        task: Any = ray.remote(num_cpus=1, num_gpus=self._gpu_share, max_calls=1)(fit_upload)
        running = task.remote(fit, self._shelf, usable_cpus())
        while not ray.wait([running], timeout=POLL_SECONDS)[0]:
            if not wanted():
                ray.cancel(running, force=True)
        _result(running)

    def warm(self, ref: VersionRef) -> None:
        for started in [actor.call.remote(ref, "warm", ()) for actor in self._actors]:
            _result(started)

    def close_models(self) -> None:
        for actor in self._actors:
            actor.close_models.remote()

    def ready(self, seconds: float) -> bool:
        try:
            ray.get([actor.ping.remote() for actor in self._actors], timeout=seconds)
        except ray.exceptions.RayError:
            return False
        return True

    def stop(self) -> None:
        for actor in self._actors:
            ray.kill(actor)

    def _operations(self, worker: int, ref: VersionRef) -> "Operations":
        return cast("Operations", _Remote(self._actors[worker], ref))


class _Remote:
    """Stands in for a version's `Operations` in another process."""

    def __init__(self, actor: Any, ref: VersionRef) -> None:
        self._actor = actor
        self._ref = ref

    def __getattr__(self, operation: str) -> Callable[..., Any]:
        return partial(self._call, operation)

    def _call(self, operation: str, *arguments: Any) -> Any:
        return _result(self._actor.call.remote(self._ref, operation, arguments))


def _result(started: Any) -> Any:
    try:
        return ray.get(started)
    except ray.exceptions.RayTaskError as error:
        if isinstance(error.cause, UserError | OSError):
            raise error.cause from None
        raise
    except ray.exceptions.RayError as error:
        raise Unavailable("The worker stopped before it finished. Try again.") from error
