"""How often something may happen, counted for each of many parties in bounded memory."""

import threading
import time
from collections.abc import Callable, Hashable

from cachetools import LRUCache

REMEMBERED = 20_000  # beyond that, the party that was idle longest starts afresh


class Allowances:
    """A token bucket for each party."""

    def __init__(
        self, per_second: float, burst: float, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._per_second = per_second
        self._burst = burst
        self._clock = clock
        # What was left, and when.
        self._buckets: LRUCache[Hashable, tuple[float, float]] = LRUCache(REMEMBERED)
        self._lock = threading.Lock()

    def __contains__(self, party: Hashable) -> bool:
        return party in self._buckets

    def take(self, party: Hashable) -> bool:
        """Says whether the party had one left. A refusal costs it nothing."""
        with self._lock:
            now = self._clock()
            left, then = self._buckets.get(party, (self._burst, now))
            left = min(self._burst, left + (now - then) * self._per_second)
            if left < 1:
                return False
            self._buckets[party] = left - 1, now
            return True
