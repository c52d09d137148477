"""The cluster and its queues."""

from datetime import datetime

from pydantic import Field

from yoursprotop.schemas.base import Answer


class Placement(Answer):
    """A worker's own record of a job."""

    node: str
    gpu: str | None
    started: float = Field(description="Seconds since 1970, by the worker's clock.")
    ended: float


class Device(Answer):
    gpu: str | None = Field(description="The GPU's number on its node; null for its CPUs.")
    slots: int
    slots_in_use: int


class Node(Answer):
    id: str
    address: str
    cpus: int
    gpus: int
    devices: list[Device] = Field(description="Those whose workers are ready.")
    starting: int = Field(description="Workers that are not ready yet.")
    problem: str | None = Field(description="Why its workers cannot start.")


class Queue(Answer):
    name: str
    running: int
    waiting: int
    capacity: int


class Failure(Answer):
    job: str
    title: str
    error: str
    created: datetime


class Cluster(Answer):
    nodes: list[Node]
    missing: str | None = Field(description="What is missing, if no node can run a job.")
    queues: list[Queue]
    failures: list[Failure] = Field(description="The latest failed jobs, newest first.")
