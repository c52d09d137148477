"""Simulated participants at the paper's pace: python -m benchmarks.study --workspace W

Every trial starts a new server on a scratch copy of the workspace, so pictures start uncached.
Fewer prototypes shorten a session and leave its rates of splits and pictures as they are. They
give a backlog less time to grow, but also give the last split less time before it is needed.
"""

import asyncio
import resource
import shutil
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Annotated, get_args
from urllib.parse import urlsplit

import numpy as np
import typer
import uvloop
from typer import Option

from benchmarks.browser import Latencies, LoopbackBrowser
from benchmarks.report import heading, milliseconds, row
from harness.server import Server
from yoursprotop.labels import Method, obstacle
from yoursprotop.schemas.studies import Annotations, Simulation
from yoursprotop.schemas.studies_steps import Value
from yoursprotop.study.simulation import Json, SimulatedParticipant

P95_SECONDS = 0.25
WAIT_SECONDS = 1.0
ARRIVAL_SECONDS = 5
DECISIONS_PER_PROTOTYPE = 13
BASELINE = "the paper: 2 people on 8 GPUs"


class Thorough(SimulatedParticipant):
    """The heaviest load: every gallery is found inconsistent, and every labelling is split."""

    def answer(self, step: Json) -> Value:
        answer = "inconsistent" if step["kind"] == "judge" else super().answer(step)
        if isinstance(answer, dict) and obstacle(dict(enumerate(answer.values()))):
            return {patch: "AB"[place % 2] for place, patch in enumerate(answer)}
        return answer


@dataclass
class Trial:
    crowd: list[Thorough]
    latencies: Latencies = field(default_factory=Latencies)
    errors: list[str] = field(default_factory=list)

    @property
    def longest_wait(self) -> float:
        return max(one.waited for one in self.crowd)

    @property
    def fault(self) -> str | None:
        if self.errors:
            return f"{len(self.errors)} errors, first {self.errors[0]}"
        if self.longest_wait > WAIT_SECONDS:
            return f"a wait over {WAIT_SECONDS:g} s"
        for what, samples in vars(self.latencies).items():
            if np.percentile(samples, 95) > P95_SECONDS:
                return f"{what} at {milliseconds(samples, 95)}"
        return None


def main(
    workspace: Annotated[Path, Option(exists=True, file_okay=False, help="It is only read.")],
    version: str = "cub",
    methods: Annotated[list[str] | None, Option("--method", help="Both, unless given.")] = None,
    participants: Annotated[int, Option(min=1, max=5000)] = 200,
    prototypes: Annotated[int, Option(min=1, max=10, help="Each adds 39 s to a trial.")] = 10,
    pace: Annotated[float, Option(min=0, max=10, help="Seconds for each decision.")] = 3,
    search_trials: Annotated[int, Option(min=0, max=10, help="For the breaking point.")] = 4,
    search_prototypes: Annotated[int, Option(min=1, max=10)] = 2,
    most: Annotated[int, Option(min=1, max=5000, help="The search goes no higher.")] = 3200,
) -> None:
    _, files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (files, files))  # the server inherits it
    print(f"Simulated participants, one decision every {pace:g} s, every prototype split.")
    heading()
    with tempfile.TemporaryDirectory() as scratch:
        copy = shutil.copytree(workspace, Path(scratch) / "workspace")
        for method in methods or get_args(Method):
            run = partial(_trial, copy, version, method, pace)
            trial = run(prototypes, False, participants)
            _report(f"`{method}`, {participants} at once, {prototypes} prototypes", trial)
            if search_trials:
                name = f"`{method}`, {search_prototypes} prototypes"
                first = participants // 2 if trial.fault else participants * 2
                _search(name, partial(run, search_prototypes, True), first, search_trials, most)


def _report(name: str, trial: Trial) -> None:
    row(f"{name}: errors", str(trial.fault) if trial.errors else "0", "0")
    for what, samples in vars(trial.latencies).items():
        measured = milliseconds(samples, 95) if samples else "none answered"
        row(f"{name}: p95 of {len(samples):,} {what}", measured, f"{1000 * P95_SECONDS:.0f} ms")
    row(
        f"{name}: longest wait for phase III",
        f"{trial.longest_wait:.2f} s",
        f"{WAIT_SECONDS:g} s",
        BASELINE,
    )


def _search(name: str, run: Callable[[int], Trial], count: int, trials: int, most: int) -> None:
    """Double until a target is missed, then halve the gap."""
    holds, breaks = 0, None
    for _ in range(trials):
        count = min(max(count, 1), most)
        if count in (holds, breaks):
            break
        fault = run(count).fault
        row(f"{name}: {count} at once", f"breaks: {fault}" if fault else "holds")
        holds, breaks = (holds, count) if fault else (count, breaks)
        count = 2 * holds if breaks is None else (holds + breaks) // 2
    found = [f"holds at {holds}"] * bool(holds) + [f"breaks at {breaks}"] * bool(breaks)
    row(f"{name}: participants at once", ", ".join(found), baseline=BASELINE)


def _trial(
    workspace: Path,
    version: str,
    method: str,
    pace: float,
    prototypes: int,
    give_up: bool,
    participants: int,
) -> Trial:
    """With `give_up`, it ends at the first error or long wait."""
    with Server(workspace) as server:
        asked = {"version": version, "method": method, "count": prototypes}
        study = server.call(
            "POST", "/studies", json={"name": "Load", "completion_code": "X", **asked}
        )
        address = f"/studies/{study['id']}"
        if study["notices"]:
            raise SystemExit(study["notices"][0])
        annotations = Annotations.model_validate(server.get(f"{address}/annotations"))
        trial = Trial(
            [Thorough(annotations, Simulation(pace=pace), n) for n in range(participants)]
        )
        limit = 2 * pace * (2 + DECISIONS_PER_PROTOTYPE * prototypes) + 60
        uvloop.run(_load(trial, urlsplit(server.url).port or 0, study, limit, give_up))
        trial.errors += ["a failed split"] * server.get(address)["simulated"]["failed_splits"]
        server.api.delete(address).raise_for_status()
    return trial


async def _load(trial: Trial, port: int, study: Json, limit: float, give_up: bool) -> None:
    async def attend(place: int, participant: Thorough) -> None:
        await asyncio.sleep(ARRIVAL_SECONDS * place / len(trial.crowd))
        browser = LoopbackBrowser(port, trial.latencies)
        try:
            async with asyncio.timeout(limit):
                await participant.take_part(browser, study["id"], study["simulation_key"])
        except OSError as error:
            trial.errors.append(repr(error))
        finally:
            browser.close()

    async with asyncio.TaskGroup() as group:
        present = {group.create_task(attend(*one)) for one in enumerate(trial.crowd)}
        while present and not (give_up and (trial.errors or trial.longest_wait > WAIT_SECONDS)):
            _, present = await asyncio.wait(present, timeout=1)
        for task in present:
            task.cancel()


if __name__ == "__main__":
    typer.run(main)
