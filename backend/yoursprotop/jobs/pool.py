"""One warm worker for each slot of each GPU or CPU node, following nodes as they come and go."""

import logging
import threading
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from yoursprotop.data.folder import Shelf
from yoursprotop.errors import UserError
from yoursprotop.jobs.attempt import WorkerLost, ended, result
from yoursprotop.jobs.cluster import on_node, ray
from yoursprotop.jobs.remote import OTHER_THREADS, READ_THREADS, Worker
from yoursprotop.links import PictureLinks
from yoursprotop.schemas import cluster as views
from yoursprotop.schemas.changes import VersionRef
from yoursprotop.settings import Limits

log = logging.getLogger(__name__)
WATCH_SECONDS = 0.5
RETRY_SECONDS = 10
PREDICTION_CORES = 8  # at most: one photo is too little work to share among many
SILENT_SECONDS = 30  # after which a worker counts as hung


@dataclass(frozen=True)
class Node:
    id: str
    address: str
    cpus: int
    gpus: int


@dataclass(frozen=True)
class Device:
    node: Node
    gpu: str | None


@dataclass(eq=False)
class Slot:
    actor: Any
    node: Node
    probe: Any  # the call whose end shows that the worker has started, or is still there
    device: Device | None = None  # known once it has started
    heard: float = 0
    busy: bool = False
    models: set[str] = field(default_factory=set)

    def control(self, method: str, *arguments: Any) -> Any:
        return getattr(self.actor, method).options(concurrency_group="control").remote(*arguments)


class Pool:
    def __init__(self, shelf: Shelf, links: PictureLinks, limits: Limits) -> None:
        self.changed = threading.Condition()  # guards the slots, and tells of a free one
        self.likely: VersionRef | None = None  # what a new worker loads ahead
        self._shelf = shelf
        self._links = links
        self._limits = limits
        self._nodes: list[Node] = []
        self._slots: list[Slot] = []
        self._problems: dict[str, tuple[float, str]] = {}
        self._stopping = threading.Event()
        self._watcher: threading.Thread | None = None

    def start(self, on_change: Callable[[], None]) -> None:
        def watch() -> None:
            while not self._stopping.wait(WATCH_SECONDS / (5 if self.starting() else 1)):
                try:
                    self._follow()
                    on_change()
                except Exception:
                    log.exception("Could not follow the cluster's nodes")

        self._follow()
        self._watcher = threading.Thread(target=watch, name="pool", daemon=True)
        self._watcher.start()

    def wait_until_started(self, seconds: float) -> None:
        with self.changed:
            self.changed.wait_for(lambda: not self.starting(), seconds)

    def answers(self, seconds: float) -> bool:
        """Whether some worker is alive at this moment."""
        for slot in self.ready():
            with suppress(WorkerLost):
                if ended(ping := slot.control("ping"), seconds):
                    result(ping)
                    return True
        return False

    def stop(self) -> None:
        self._stopping.set()
        if self._watcher:
            self._watcher.join()
        for slot in self._slots:
            self.drop(slot)

    def ready(self) -> list[Slot]:
        return [slot for slot in self._slots if slot.device]

    def starting(self) -> bool:
        return any(slot.device is None for slot in self._slots)

    def expected(self) -> bool:
        """Whether some node has workers, or should have them soon."""
        return any(self._slots_on(node) and node.id not in self._problems for node in self._nodes)

    def devices(self) -> list[Device]:
        return list(dict.fromkeys(slot.device for slot in self._slots if slot.device))

    def drop(self, slot: Slot) -> None:
        """End a worker. Another takes its place if its node is still there."""
        with self.changed:
            self._slots = [other for other in self._slots if other is not slot]
            self.changed.notify_all()
        ray.kill(slot.actor)

    def missing(self) -> str | None:
        """Why no job can run, if none can."""
        if self.ready():
            return None
        if self.expected():
            return "No worker is ready: they are starting, or other programs hold the GPUs in Ray."
        for _, problem in self._problems.values():
            return f"No worker could start. {problem}"
        return (
            "No node of the cluster offers a CPU or a GPU. Add a machine with `yoursprotop join`."
        )

    def described(self) -> list[views.Node]:
        slots = self._slots
        counts = Counter(slot.device for slot in slots if slot.device)
        busy = Counter(slot.device for slot in slots if slot.busy)
        return [
            views.Node(
                **vars(node),
                devices=[
                    views.Device(gpu=device.gpu, slots=count, slots_in_use=busy[device])
                    for device, count in sorted(counts.items(), key=lambda item: item[0].gpu or "")
                    if device.node == node
                ],
                starting=sum(slot.node == node and not slot.device for slot in slots),
                problem=self._problems.get(node.id, (0, None))[1],
            )
            for node in self._nodes
        ]

    def _follow(self) -> None:
        self._nodes = [
            Node(
                id=found["NodeID"],
                address=found["NodeManagerAddress"],
                cpus=int(found["Resources"].get("CPU", 0)),
                gpus=int(found["Resources"].get("GPU", 0)),
            )
            for found in ray.nodes()
            if found["Alive"]
        ]
        alive = {node.id for node in self._nodes}
        self._problems = {id: why for id, why in self._problems.items() if id in alive}
        for slot in self._slots:
            if slot.node.id not in alive:
                self.drop(slot)
            elif ended(slot.probe, 0):
                self._check(slot)
            elif slot.device and time.monotonic() - slot.heard > SILENT_SECONDS:
                log.warning("A worker on %s hangs, and is replaced", slot.node.address)
                self.drop(slot)
        for node in self._nodes:
            if self._problems.get(node.id, (0, ""))[0] <= time.monotonic():
                have = sum(slot.node == node for slot in self._slots)
                started = [self._started_on(node) for _ in range(self._slots_on(node) - have)]
                with self.changed:
                    self._slots = self._slots + started

    def _check(self, slot: Slot) -> None:
        try:
            gpu = result(slot.probe)
        except Exception as error:
            if slot.device is None:
                told = isinstance(error, UserError) and not isinstance(error, WorkerLost)
                why = str(error) if told else "It died while starting; the server's log has more."
                log.warning(
                    "A worker on %s failed: %s", slot.node.address, error.__cause__ or error
                )
                self._problems = {
                    **self._problems,
                    slot.node.id: (time.monotonic() + RETRY_SECONDS, why),
                }
            self.drop(slot)
            return
        slot.probe, slot.heard = slot.control("ping"), time.monotonic()
        if slot.device is None:
            self._problems = {id: why for id, why in self._problems.items() if id != slot.node.id}
            with self.changed:
                slot.device = Device(slot.node, gpu)
                self.changed.notify_all()

    def _slots_on(self, node: Node) -> int:
        on_cpus = min(self._limits.slots_per_cpu_node, node.cpus)
        return node.gpus * self._limits.slots_per_gpu or on_cpus

    def _started_on(self, node: Node) -> Slot:
        # Ray fills one GPU before it begins the next, so only shares that add up to a whole GPU
        # spread evenly. It counts in ten-thousandths.
        share = 10_000 // self._limits.slots_per_gpu / 10_000 if node.gpus else 0
        worker = on_node(
            Worker,
            node.id,
            num_gpus=share,
            max_concurrency=READ_THREADS,
            concurrency_groups=OTHER_THREADS,
        )
        threads = max(1, node.cpus // self._slots_on(node))
        actor = worker.remote(self._shelf, self._links, node.id, node.gpus > 0, threads)
        models = {self.likely.model} if self.likely else set()
        starting = actor.start.remote(self.likely, min(node.cpus, PREDICTION_CORES))
        return Slot(actor, node, starting, models=models)
