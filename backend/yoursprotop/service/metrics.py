"""The service's state for Prometheus, read when it is asked for."""

from collections.abc import Iterator, Mapping, Sequence

from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.registry import Collector
from sqlmodel import func, select

from yoursprotop.errors import Unavailable
from yoursprotop.service.running import Service
from yoursprotop.store.tables import JobRow


class ServiceMetrics(Collector):
    """Nodes are summed, since each that joins has a new id, and labels must stay few."""

    def __init__(self, service: Service) -> None:
        self._service = service

    def collect(self) -> Iterator[Metric]:
        yield from self._cluster()
        yield from self._queues()
        jobs = self._jobs()
        yield _gauge("database_up", "Whether the database answers.", [], {(): jobs is not None})
        yield _gauge("jobs", "Jobs in the database.", ["kind", "state"], jobs or {})

    def _cluster(self) -> Iterator[Metric]:
        nodes = self._service.pool.described()
        devices = [device for node in nodes for device in node.devices]
        busy = sum(device.slots_in_use for device in devices)
        failing = sum(node.problem is not None for node in nodes)
        yield _gauge(
            "nodes",
            "Nodes of the cluster, by whether their workers can start.",
            ["state"],
            {("ok",): len(nodes) - failing, ("failing",): failing},
        )
        yield _gauge("gpus", "GPUs of the cluster.", [], {(): sum(node.gpus for node in nodes)})
        slots: dict[tuple[str, ...], int] = {
            ("busy",): busy,
            ("free",): sum(device.slots for device in devices) - busy,
            ("starting",): sum(node.starting for node in nodes),
        }
        yield _gauge("slots", "Places for one job each.", ["state"], slots)

    def _queues(self) -> Iterator[Metric]:
        queues = [lane.described() for lane in self._service.jobs.lanes]
        for name, help in (
            ("waiting", "Jobs that wait for a slot."),
            ("running", "Jobs that have a slot."),
            ("capacity", "How many jobs may wait or run."),
        ):
            yield _gauge(
                f"queue_{name}", help, ["queue"], {(q.name,): getattr(q, name) for q in queues}
            )

    def _jobs(self) -> dict[tuple[str, ...], int] | None:
        query = select(JobRow.kind, JobRow.state, func.count()).group_by(JobRow.kind, JobRow.state)
        try:
            with self._service.workspace.database.reading() as session:
                return {(kind, state): count for kind, state, count in session.exec(query)}
        except Unavailable:
            return None


def _gauge(
    name: str, help: str, labels: Sequence[str], values: Mapping[tuple[str, ...], float]
) -> Metric:
    family = GaugeMetricFamily(f"yoursprotop_{name}", help, labels=labels)
    for key, value in values.items():
        family.add_metric(key, value)
    return family
