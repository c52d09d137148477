"""What the scheduler adds, and how it scales: python -m benchmarks.cluster WORKSPACE MODEL PHOTOS

It works on a scratch copy of the workspace. PHOTOS is fitted while splits are timed.
"""

import os
import shutil
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor, wait
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from typing import Any

import psutil
import typer

from benchmarks.report import heading, milliseconds, row, seconds
from harness.server import Server, running_as
from yoursprotop.jobs import cluster
from yoursprotop.labels import Method
from yoursprotop.schemas.changes import Split
from yoursprotop.service import local, versions
from yoursprotop.service.running import running
from yoursprotop.settings import ClusterSettings, Limits, ServerSettings
from yoursprotop.store.tables import OWNER
from yoursprotop.store.workspace import Workspace

SCALING_SPLITS = 120
TIMED_SPLITS = 200
SOAK_MARKS = 5
PAPER_EVERY = 50  # in the soak


def main(workspace: Path, model: str, photos: Path, soak: int = 10_000) -> None:
    heading()
    with tempfile.TemporaryDirectory() as scratch:
        copy = Workspace(Path(shutil.copytree(workspace, Path(scratch) / "workspace")))
        at = local.open_version(copy, model)

        def splits(method: Method, count: int) -> list[Split]:
            found = islice(cycle(at.findings.values()), count)
            return [Split(prototype=f.prototype, labels=f.labels, method=method) for f in found]

        one, two = (_rate(copy, model, splits("paper", SCALING_SPLITS), n) for n in (1, 2))
        row(
            "`paper` splits a second, two workers on a core each",
            f"{two:.1f} ({two / one:.2f}x)",
            "1.7x",
            f"one worker: {one:.1f}",
        )
        nested = splits("nested", TIMED_SPLITS)
        direct = [seconds(partial(local.change, copy, at, change)) for change in nested]
        with Server(copy.path) as server:
            idle = [seconds(partial(_split, server, model, change)) for change in nested]
            row(
                "What Ray and HTTP add to a `nested` split, median",
                milliseconds([median(idle) - median(direct)]),
                "10 ms",
                f"the same split, saved, in process: {milliseconds(direct)}",
            )
            archive = shutil.make_archive(f"{scratch}/photos", "zip", photos)
            _during_a_fit(server, model, Path(archive), nested, splits("paper", 20))
            mixed = zip(splits("paper", soak), splits("nested", soak), strict=True)
            _soak(server, model, [pair[n % PAPER_EVERY > 0] for n, pair in enumerate(mixed)])


def _rate(workspace: Workspace, model: str, changes: list[Split], workers: int) -> float:
    settings = ServerSettings("unused", limits=Limits(slots_per_cpu_node=workers))
    with cluster.connected(ClusterSettings(cpus=workers)), running(workspace, settings) as service:
        family = psutil.Process().children(recursive=True)
        actors = running_as("ray::Worker", family)
        for core, actor in zip(sorted(os.sched_getaffinity(0)), actors, strict=False):
            for thread in actor.threads():
                os.sched_setaffinity(thread.id, {core})
        ref = versions.find(workspace, OWNER, model)

        def run_all(some: list[Split]) -> None:
            jobs = [service.change(OWNER, ref, change, None) for change in some]
            wait(filter(None, (service.jobs.ending(job.id) for job in jobs)))
            if {service.jobs.get(OWNER, job.id).state for job in jobs} != {"done"}:
                raise RuntimeError("A split failed.")

        run_all(changes[:4])
        return len(changes) / seconds(partial(run_all, changes))


def _split(server: Server, version: str, change: Split) -> Any:
    body = change.model_dump(mode="json")
    job = server.call("POST", f"/versions/{version}/changes?wait=60", json=body)
    if job["state"] != "done":
        raise RuntimeError(f"A split did not end well: {job}")
    return job


def _during_a_fit(server: Server, model: str, archive: Path, *kinds: list[Split]) -> None:
    def timed(change: Split) -> float:
        time.sleep(0.1)  # people pause; without it the fit would get no core
        return seconds(partial(_split, server, model, change))

    idle = [[timed(change) for change in changes[:20]] for changes in kinds]
    fit = server.call("POST", "/models?name=background", content=archive.read_bytes())
    address, during = f"/jobs/{fit['id']}", []
    while (server.get(address, wait=0.2)["progress"] or {}).get("stage") != "Reading photos":
        if server.get(address)["state"] == "failed":
            raise RuntimeError(server.get(address)["error"])
    for changes in kinds:
        during.append([timed(change) for change in changes[:20]])
    if server.call("DELETE", address)["state"] != "cancelled":
        raise RuntimeError("The fit ended before the splits did; give it more photos.")
    for changes, before, now in zip(kinds, idle, during, strict=True):
        row(
            f"A `{changes[0].method}` split while a fit runs, median (95th percentile)",
            f"{milliseconds(now)} ({milliseconds(now, 95)})",
            baseline=f"with no fit: {milliseconds(before)} ({milliseconds(before, 95)})",
        )


def _soak(server: Server, model: str, changes: list[Split]) -> None:
    def memory() -> int:
        """In MiB, without the pages of mapped files, which the system can take back."""
        family = [psutil.Process(server.process.pid), *server.descendants()]
        return sum(one.memory_info().rss - one.memory_info().shared for one in family) // 2**20

    size, marks, took = len(changes) // SOAK_MARKS, [], 0.0
    with ThreadPoolExecutor(2) as people:
        for start in range(0, size * SOAK_MARKS, size):
            begun = time.perf_counter()
            list(people.map(partial(_split, server, model), changes[start : start + size]))
            took += time.perf_counter() - begun
            marks.append(memory())
    row(
        f"Memory of all processes after each {size:,} of {len(changes):,} splits, one in "
        f"{PAPER_EVERY} `paper`, at {len(changes) / took:.0f} a second",
        ", ".join(f"{mark:,}" for mark in marks) + " MiB",
        "flat",
    )


if __name__ == "__main__":
    typer.run(main)
