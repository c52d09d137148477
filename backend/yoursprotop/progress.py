"""How long work says how far it has come."""

from collections.abc import Callable

Report = Callable[[str, int, int], None]  # the stage, the steps done and the steps in all


class Unwanted(Exception):
    """Raised by a report: the job was cancelled or is out of time, or the server is stopping."""


def quietly(stage: str, done: int, total: int) -> None:
    """The report that nobody listens to."""
