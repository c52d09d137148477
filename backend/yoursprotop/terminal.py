"""What a person at a terminal sees: results on standard output, progress on standard error."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from yoursprotop.progress import Report

if TYPE_CHECKING:
    from pydantic import BaseModel

    from yoursprotop.data.collection import Skipped

NAMED_SKIPS = 50


def show(result: "BaseModel", as_json: bool, *lines: str) -> None:
    print(
        result.model_dump_json(indent=2) if as_json else "\n".join(map(printable, lines)),
        flush=True,
    )


def note(message: str) -> None:
    print(printable(message), file=sys.stderr, flush=True)


def note_skipped(skipped: Sequence["Skipped"]) -> None:
    for one in skipped[:NAMED_SKIPS]:
        note(f"Skipped {one.photo}: {one.reason}")
    if len(skipped) > NAMED_SKIPS:
        note(f"Skipped {len(skipped) - NAMED_SKIPS:,} more. The web app lists them all.")


def printable(line: str) -> str:
    """Names come from files and from people, and must not steer the terminal."""
    return "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in line)


@contextmanager
def progress() -> Iterator[Report]:
    """A bar for each stage on a terminal; in a log, a line for each."""
    from rich.console import Console
    from rich.progress import Progress, TaskID

    console = Console(stderr=True)
    stages: dict[str, TaskID] = {}
    with Progress(console=console, disable=not console.is_terminal, redirect_stdout=False) as bars:

        def report(stage: str, done: int, total: int) -> None:
            if stage not in stages:
                for earlier in bars.tasks:
                    bars.update(earlier.id, completed=earlier.total)
                stages[stage] = bars.add_task(stage)
                if bars.disable:
                    note(f"{stage}...")
            bars.update(stages[stage], completed=done, total=total)

        yield report
