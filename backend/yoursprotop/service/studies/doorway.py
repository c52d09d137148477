"""How fast people may join. It counts by study, so it needs nobody's address."""

import time
from collections.abc import Callable

from yoursprotop.errors import Busy
from yoursprotop.service.allowances import Allowances

BURST = 1000
PER_SECOND = 5


class Doorway:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._joins = Allowances(PER_SECOND, BURST, clock)

    def enter(self, study: str) -> None:
        if not self._joins.take(study):
            raise Busy("Too many people are joining this study at once. Try again shortly.")
