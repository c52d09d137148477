"""Timing helpers, and the table that every benchmark prints."""

import os
import platform
import time
from collections.abc import Callable, Sequence

import numpy as np


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def milliseconds(samples: Sequence[float], percentile: float = 50) -> str:
    return f"{1000 * np.percentile(samples, percentile):,.1f} ms"


def duration(taken: float) -> str:
    return f"{taken:,.1f} s" if taken >= 1 else milliseconds([taken])


def heading() -> None:
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}\n")
    print("| Figure | Measured | Target | Baseline |\n|---|---|---|---|", flush=True)


def row(figure: str, measured: str, target: str = "", baseline: str = "") -> None:
    print(f"| {figure} | {measured} | {target} | {baseline} |", flush=True)
