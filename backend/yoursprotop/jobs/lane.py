"""A bounded queue in which the parties take turns."""

import threading
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from yoursprotop.errors import Busy
from yoursprotop.schemas.cluster import Queue

MOST_THREADS = 1024


class Lane:
    def __init__(
        self,
        name: str,
        slots: Callable[[], int],
        capacity: int,
        party_capacity: int,
        party_slots: int,
    ) -> None:
        """`slots` is how many jobs can run just now. A capacity counts the running ones too."""
        self._name = name
        self._slots = slots
        self._capacity = capacity
        self._party_capacity = party_capacity
        self._party_slots = party_slots
        self._threads = ThreadPoolExecutor(MOST_THREADS, thread_name_prefix=name)
        self._places: dict[str, str] = {}  # each job's party
        self._waiting: dict[str, dict[str, Callable[[], None]]] = {}  # in the order of their turns
        self._running: list[str] = []  # parties
        self._stopped = False
        self._lock = threading.RLock()

    def require_room(self, party: str) -> None:
        with self._lock:
            if len(self._places) >= self._capacity:
                raise Busy(f"The queue is full, with {self._capacity} {self._name}.")
            if list(self._places.values()).count(party) >= self._party_capacity:
                raise Busy(f"You have {self._party_capacity} {self._name} in the queue already.")

    @contextmanager
    def reserving(self, job: str, party: str) -> Iterator[None]:
        """Hold a place for a job while it is stored, and give it back if that fails."""
        with self._lock:
            self.require_room(party)
            self._places[job] = party
        try:
            yield
        except BaseException:
            self.leave(job)
            raise

    def enqueue(self, job: str, party: str, work: Callable[[], None]) -> None:
        """Never refused, since the job has been accepted."""
        with self._lock:
            self._places[job] = party
            self._waiting.setdefault(party, {})[job] = work
            self.dispatch()

    def leave(self, job: str) -> None:
        with self._lock:
            party = self._places.pop(job, "")
            if self._waiting.get(party, {}).pop(job, None) and not self._waiting[party]:
                del self._waiting[party]

    def dispatch(self) -> None:
        """Fill the free slots. A party that has had its turn goes to the back."""
        with self._lock:
            while not self._stopped and len(self._running) < self._slots():
                running = Counter(self._running)
                party = next((p for p in self._waiting if running[p] < self._party_slots), None)
                if party is None:
                    return
                jobs = self._waiting.pop(party)
                work = jobs.pop(next(iter(jobs)))
                if jobs:
                    self._waiting[party] = jobs
                self._running.append(party)
                self._threads.submit(self._run, party, work)

    def described(self) -> Queue:
        with self._lock:
            waiting, running = sum(map(len, self._waiting.values())), len(self._running)
        return Queue(name=self._name, running=running, waiting=waiting, capacity=self._capacity)

    def stop(self, wait: bool) -> None:
        with self._lock:
            self._stopped = True
        self._threads.shutdown(wait)

    def _run(self, party: str, work: Callable[[], None]) -> None:
        try:
            work()
        finally:
            with self._lock:
                self._running.remove(party)
                self.dispatch()
