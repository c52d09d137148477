"""A bounded queue of jobs, run in order by a fixed number of threads."""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from yoursprotop.errors import Busy


class Lane:
    def __init__(self, what: str, slots: int, capacity: int) -> None:
        self._what = what
        self._capacity = capacity
        self._threads = ThreadPoolExecutor(slots, thread_name_prefix=what)
        self._places: set[str] = set()
        self._lock = threading.Lock()

    @contextmanager
    def reserving(self, job: str) -> Iterator[None]:
        """Hold a place for a job while it is stored, and give it back if that fails."""
        with self._lock:
            if len(self._places) >= self._capacity:
                raise Busy(f"{self._capacity} {self._what} are waiting already. Try again shortly.")
            self._places.add(job)
        try:
            yield
        except BaseException:
            self.leave(job)
            raise

    def start(self, job: str, work: Callable[[], None]) -> None:
        with self._lock:
            self._places.add(job)
        self._threads.submit(work)

    def leave(self, job: str) -> None:
        with self._lock:
            self._places.discard(job)

    def stop(self, wait: bool) -> None:
        self._threads.shutdown(wait, cancel_futures=True)
