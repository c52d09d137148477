"""How fast requests may come.

A token has an allowance of its own once it has proved valid, so people behind one address do not
hold each other up. All else counts by address, so making up tokens gains nothing.
"""

import time
from collections.abc import Callable

from yoursprotop.errors import Busy
from yoursprotop.service.allowances import Allowances
from yoursprotop.settings import Limits

BURST_SECONDS = 20


class Rates:
    def __init__(self, limits: Limits, clock: Callable[[], float] = time.monotonic) -> None:
        self._limits = limits
        self._tokens, self._addresses = (
            Allowances(rate, rate * BURST_SECONDS, clock)
            for rate in (limits.token_rate, limits.address_rate)
        )

    def admit(self, token: str, address: str) -> None:
        if token in self._tokens:
            if not self._tokens.take(token):
                raise _too_fast("with this token", self._limits.token_rate)
        # A proxy on this machine says what the address is, at any length.
        elif not self._addresses.take(hash(address)):
            raise _too_fast("from this address", self._limits.address_rate)

    def vouch(self, token: str) -> None:
        """The token is valid."""
        if token not in self._tokens:
            self._tokens.take(token)


def _too_fast(which: str, rate: int) -> Busy:
    return Busy(f"Too many requests came {which}; the limit is {rate:,} a second. Slow down.")
