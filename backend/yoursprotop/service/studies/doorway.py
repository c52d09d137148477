"""How fast people may join. It counts by study, so it needs nobody's address."""

import threading
import time
from collections.abc import Callable

from yoursprotop.errors import Busy

BURST = 1000
PER_SECOND = 5


class Doorway:
    """A token bucket for each study."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._buckets: dict[str, tuple[float, float]] = {}  # what was left, and when
        self._lock = threading.Lock()

    def enter(self, study: str) -> None:
        with self._lock:
            now = self._clock()
            left, then = self._buckets.get(study, (BURST, now))
            left = min(BURST, left + (now - then) * PER_SECOND)
            if left < 1:
                raise Busy("Too many people are joining this study at once. Try again shortly.")
            self._buckets[study] = left - 1, now
