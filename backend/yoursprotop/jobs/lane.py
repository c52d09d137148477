"""A bounded queue in which the parties take turns."""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass

from yoursprotop.errors import Busy
from yoursprotop.schemas.cluster import Queue

MOST_THREADS = 1024


@dataclass(frozen=True, eq=False)
class Work:
    party: str
    run: Callable[[], None]
    long: bool = False  # a party runs one such at a time, so that it cannot hold every slot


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
        self._waiting: dict[str, dict[str, Work]] = {}  # in the order of their turns
        self._running: list[Work] = []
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

    def enqueue(self, job: str, work: Work) -> None:
        """Never refused, since the job has been accepted."""
        with self._lock:
            self._places[job] = work.party
            self._waiting.setdefault(work.party, {})[job] = work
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
                party = next(filter(self._may_start, self._waiting), None)
                if party is None:
                    return
                jobs = self._waiting[party]
                work = jobs.pop(next(iter(jobs)))
                self._to_the_back(party)
                self._running.append(work)
                self._threads.submit(self._run, work)

    def described(self) -> Queue:
        with self._lock:
            waiting, running = sum(map(len, self._waiting.values())), len(self._running)
        return Queue(name=self._name, running=running, waiting=waiting, capacity=self._capacity)

    def stop(self, wait: bool) -> None:
        with self._lock:
            self._stopped = True
        self._threads.shutdown(wait)

    def _may_start(self, party: str) -> bool:
        running = [work for work in self._running if work.party == party]
        both_long = next(iter(self._waiting[party].values())).long and any(w.long for w in running)
        return len(running) < self._party_slots and not both_long

    def _to_the_back(self, party: str) -> None:
        if jobs := self._waiting.pop(party, None):
            self._waiting[party] = jobs

    def _run(self, work: Work) -> None:
        try:
            work.run()
        finally:
            with self._lock:
                self._running.remove(work)
                self._to_the_back(work.party)  # behind whoever came while it ran
                self.dispatch()
