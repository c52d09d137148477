"""Simulated participants, who answer from part annotations through the public API."""

import asyncio
import random
import secrets
import time
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, Protocol, TypeVar

import httpx

from yoursprotop.errors import Unavailable
from yoursprotop.labels import OTHER
from yoursprotop.schemas.studies import Annotations, Simulation
from yoursprotop.schemas.studies_steps import Value
from yoursprotop.study.session import CONCEPTS, VERDICTS

T = TypeVar("T")
Json = dict[str, Any]

API = "/api/v1"
CONSISTENT_SHARE = 0.8  # of a gallery's patches that must show one part
NO_PART = "no part"


class Browser(Protocol):
    async def call(self, method: str, path: str, token: str = "", body: Json | None = None) -> Json:
        """The answer's JSON. A refusal is raised."""

    async def look(self, pictures: Sequence[str]) -> None: ...


class HttpBrowser:
    """Makes the calls and leaves the pictures alone."""

    def __init__(self, client: httpx.AsyncClient) -> None:
        self._client = client

    async def call(self, method: str, path: str, token: str = "", body: Json | None = None) -> Json:
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        try:
            response = await self._client.request(method, path, json=body, headers=headers)
        except httpx.TransportError as error:
            raise Unavailable(f"The server did not answer: {error!r}.") from error
        if response.is_error:
            raise Unavailable(f"The server answered {response.status_code}: {response.text[:300]}")
        return dict(response.json()) if response.content else {}

    async def look(self, pictures: Sequence[str]) -> None:
        pass


class SimulatedParticipant:
    def __init__(self, annotations: Annotations, settings: Simulation, number: int) -> None:
        self.waited = 0.0  # seconds spent on `waiting` steps
        self._parts: Mapping[int, Sequence[str]] = annotations.parts
        self._settings = settings
        self._mistakes = random.Random(f"{settings.seed}/{number}/mistakes")
        self._pauses = random.Random(f"{settings.seed}/{number}/pauses")

    async def take_part(self, browser: Browser, study: str, key: str) -> None:
        joining = {"external_id": f"simulated-{secrets.token_hex(8)}", "simulation_key": key}
        token = (await browser.call("POST", f"{API}/studies/{study}/participants", body=joining))[
            "token"
        ]
        step = await browser.call("GET", f"{API}/participant/step", token)
        while step["kind"] != "done":
            if step["kind"] == "waiting":
                started = time.monotonic()
                await asyncio.sleep(step["retry_seconds"])
                step = await browser.call("GET", f"{API}/participant/step", token)
                self.waited += time.monotonic() - started
                continue
            shown = [*step.get("before", ()), *step.get("patches", ())]
            await browser.look([patch["url"] for patch in shown])
            answer = self.answer(step)
            decisions = len(answer) if isinstance(answer, dict) else 1
            # People are not in step with each other, so the pace is only the mean.
            pause = sum(self._pauses.uniform(0.5, 1.5) for _ in range(decisions))
            await asyncio.sleep(self._settings.pace * pause)
            address = f"{API}/participant/steps/{step['id']}"
            step = await browser.call("PUT", address, token, {"answer": answer})

    def answer(self, step: Json) -> Value:
        match step["kind"]:
            case "judge":
                mixed = self._purity(step["patches"]) < CONSISTENT_SHARE
                return self._fallible(VERDICTS[mixed], VERDICTS)
            case "label":
                labels = self._sorted(step["patches"]).items()
                return {patch: self._fallible(one, (*CONCEPTS, OTHER)) for patch, one in labels}
            case "compare":
                better = self._purity(step["patches"]) > self._purity(step["before"])
                return self._fallible(better, (True, False))
            case "check":
                options: list[str] = step["options"]
                return self._fallible(next(one for one in options if one in step["text"]), options)
        return True

    def _fallible(self, right: T, options: Sequence[T]) -> T:
        if self._mistakes.random() < self._settings.error_rate:
            return self._mistakes.choice([one for one in options if one != right])
        return right

    def _purity(self, patches: Sequence[Json]) -> float:
        return len(self._largest_group([patch["id"] for patch in patches])) / len(patches)

    def _sorted(self, patches: Sequence[Json]) -> dict[str, str]:
        labels = {patch["id"]: OTHER for patch in patches}
        for concept in CONCEPTS:
            rest = [patch for patch, label in labels.items() if label == OTHER]
            labels |= dict.fromkeys(self._largest_group(rest), concept)
        return labels

    def _largest_group(self, patches: Sequence[str]) -> list[str]:
        """The patches that show the commonest part. Those with no part are a group as well."""
        shown = {patch: self._parts.get(int(patch)) or [NO_PART] for patch in patches}
        counts = Counter(part for parts in shown.values() for part in parts)
        commonest = max(sorted(counts), key=counts.__getitem__, default=NO_PART)
        return [patch for patch in patches if commonest in shown[patch]]


async def simulate(
    browser: Browser, study: str, key: str, annotations: Annotations, settings: Simulation
) -> None:
    """All at once. The first failure stops the rest, and is raised."""
    try:
        async with asyncio.TaskGroup() as everyone:
            for number in range(settings.participants):
                participant = SimulatedParticipant(annotations, settings, number)
                everyone.create_task(participant.take_part(browser, study, key))
    except ExceptionGroup as failures:
        raise failures.exceptions[0] from None
