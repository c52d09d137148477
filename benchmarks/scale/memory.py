"""The most memory that some processes held at once."""

import threading
from collections.abc import Sequence
from contextlib import suppress
from typing import Self

import psutil

SAMPLE_SECONDS = 0.05


class Peak:
    """Mapped files do not count: the system shares them, and drops them when it needs room."""

    def __init__(self, processes: Sequence[psutil.Process]) -> None:
        self.bytes = 0
        self._processes = processes
        self._ended = threading.Event()
        self._sampler = threading.Thread(target=self._sample)

    def __enter__(self) -> Self:
        self._sampler.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._ended.set()
        self._sampler.join()

    def _sample(self) -> None:
        while not self._ended.wait(SAMPLE_SECONDS):
            self.bytes = max(self.bytes, sum(map(_held, self._processes)))


def gigabytes(size: int) -> str:
    return f"{size / 1e9:.2f} GB"


def _held(process: psutil.Process) -> int:
    with suppress(psutil.NoSuchProcess):
        memory = process.memory_info()
        return int(memory.rss - memory.shared)
    return 0
