"""Which worker gets a call: one that already holds what the call needs."""

import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING, Any, cast

from cachetools import LRUCache

from yoursprotop.errors import Busy, Unavailable
from yoursprotop.jobs.attempt import POLL_SECONDS, Attempt, WorkerLost, ended, result
from yoursprotop.jobs.pool import Pool, Slot
from yoursprotop.progress import Unwanted
from yoursprotop.schemas.changes import VersionRef

if TYPE_CHECKING:
    from yoursprotop.engine.operations import Operations

REMEMBERED_VERSIONS = 10_000
READ_TRIES = 3
SLOW_CALLS = 2
WAIT_FOR_WORKER_SECONDS = 30
STOP_SECONDS = 5  # for a job to notice that it is unwanted, before its worker is killed


class Workers:
    def __init__(self, pool: Pool) -> None:
        self.pool = pool
        self._holders: LRUCache[str, Slot] = LRUCache(REMEMBERED_VERSIONS)
        self._slow_callers: list[str] = []

    def at(self, ref: VersionRef) -> "Operations":
        """For quick calls, which need no slot."""
        return cast("Operations", _Remote(partial(self._read, ref, None)))

    @contextmanager
    def aside(self, caller: str, ref: VersionRef) -> Iterator["Operations"]:
        """For a slow call that makes no version: a few for each caller, out of others' way."""
        with self.pool.changed:
            if self._slow_callers.count(caller) >= SLOW_CALLS:
                raise Busy(f"You have {SLOW_CALLS} previews or downloads under way already.")
            self._slow_callers.append(caller)
        try:
            yield cast("Operations", _Remote(partial(self._read, ref, "slow")))
        finally:
            self._slow_callers.remove(caller)

    @contextmanager
    def making(self, attempt: Attempt, version: str, parent: VersionRef) -> Iterator["Operations"]:
        """For a job that makes `version`: a slot to itself."""
        with self.pool.changed:
            while not (free := [slot for slot in self.pool.ready() if not slot.busy]):
                attempt.require_wanted()
                self.pool.changed.wait(POLL_SECONDS)
            slot = self._best(free, parent)
            slot.busy = True
            self._holders[version] = slot
        try:
            yield cast("Operations", _Remote(partial(self._run, slot, attempt, parent)))
        finally:
            with self.pool.changed:
                slot.busy = False
                self.pool.changed.notify_all()

    def close_models(self) -> None:
        for slot in self.pool.ready():
            slot.control("close_models")
            slot.models.clear()

    def _best(self, slots: list[Slot], ref: VersionRef) -> Slot:
        holder = self._holders.get(ref.version)
        load = Counter(slot.device for slot in self.pool.ready() if slot.busy)

        def cost(slot: Slot) -> tuple[bool, bool, bool, int]:
            # Any worker with the model has its first version, so that one pins nothing.
            replays = slot is not holder and ref.version != ref.model
            return replays, ref.model not in slot.models, slot.busy, load[slot.device]

        best = min(slots, key=cost)
        best.models.add(ref.model)
        return best

    def _read(self, ref: VersionRef, threads: str | None, operation: str, *arguments: Any) -> Any:
        for _ in range(READ_TRIES):
            with self.pool.changed:
                self.pool.changed.wait_for(
                    lambda: self.pool.ready() or not self.pool.expected(), WAIT_FOR_WORKER_SECONDS
                )
                if not (ready := self.pool.ready()):
                    raise Unavailable(self.pool.missing())
                slot = self._holders[ref.version] = self._best(ready, ref)
            try:
                read = slot.actor.read
                read = read.options(concurrency_group=threads) if threads else read
                return result(read.remote(ref, operation, arguments))
            except WorkerLost:
                self.pool.drop(slot)
        raise Unavailable(f"{READ_TRIES} workers in a row stopped before they could answer.")

    def _run(
        self, slot: Slot, attempt: Attempt, ref: VersionRef, operation: str, *arguments: Any
    ) -> Any:
        run = slot.actor.run.options(concurrency_group="job")
        call = run.remote(attempt.id, ref, operation, arguments)
        last_wanted = time.monotonic()
        try:
            while not ended(call):
                if wanted := attempt.wanted():
                    last_wanted = time.monotonic()
                elif time.monotonic() - last_wanted > STOP_SECONDS:
                    self.pool.drop(slot)
                    raise Unwanted
                if ended(checked := slot.control("check_in", attempt.id, wanted)):
                    attempt.progress = result(checked)
            outcome, attempt.placement = result(call)
        except WorkerLost:
            self.pool.drop(slot)
            raise
        return outcome


class _Remote:
    """Stands in for a version's `Operations` in another process."""

    def __init__(self, call: Callable[..., Any]) -> None:
        self._call = call

    def __getattr__(self, operation: str) -> Callable[..., Any]:
        return partial(self._call, operation)
