"""A real Ray cluster of several nodes on loopback, with logical GPUs, and a server on it."""

import os
import tempfile
import time
from contextlib import suppress
from unittest import mock

import psutil

import yoursprotop.jobs.cluster  # noqa: F401 (holds Ray to loopback before it is imported)
from harness.server import Server, running_as
from tests.calls import Calls
from tests.conftest import BACKBONE

# A killed node is noticed within seconds, where Ray's default is the better part of a minute.
WATCHFUL = {"health_check_initial_delay_ms": 0, "health_check_period_ms": 500}


class Nodes:
    def __init__(self):
        from ray.cluster_utils import Cluster

        self._temp = tempfile.TemporaryDirectory(
            prefix="ray", dir="/tmp", ignore_cleanup_errors=True
        )
        self._environment = mock.patch.dict(os.environ, RAY_TMPDIR=self._temp.name)
        self._environment.start()
        head = {"num_cpus": 0, "include_dashboard": False, "_system_config": WATCHFUL}
        self.ray = Cluster(initialize_head=True, head_node_args=head)
        self.token = os.environ["RAY_AUTH_TOKEN"]

    def add(self, gpus=0):
        return self.ray.add_node(num_cpus=1, num_gpus=gpus)

    def kill(self, node):
        """As a power cut would: the node and all that runs on it, with no goodbye."""
        raylet = psutil.Process(node.all_processes["raylet"][0].process.pid)
        for process in [raylet, *raylet.children(recursive=True)]:
            with suppress(psutil.NoSuchProcess):
                process.kill()
        node.kill_all_processes(check_alive=False)

    def workers(self, node, kind="Worker"):
        raylet = psutil.Process(node.all_processes["raylet"][0].process.pid)
        return running_as(f"ray::{kind}", raylet.children())

    def serve(self, workspace, *options):
        joining = ("--cluster", self.ray.address, "--backbone", BACKBONE)
        secret = {"YOURSPROTOP_CLUSTER_TOKEN": self.token}
        return Server(workspace, *joining, *options, environment=secret)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for node in [*self.ray.worker_nodes, self.ray.head_node]:
            node.kill_all_processes(check_alive=False, allow_graceful=True)
        self.ray.worker_nodes, self.ray.head_node = set(), None
        self.ray.shutdown()
        self._environment.stop()
        self._temp.cleanup()


def eventually(look):
    """What `look` gives once it is true. The test's own time limit ends a wait in vain."""
    while not (seen := look()):
        time.sleep(0.05)
    return seen


def slots(calls):
    nodes = calls.get("/cluster")["nodes"]
    return sum(device["slots"] for node in nodes for device in node["devices"])


def member(server):
    return Calls(server.client(server.call("POST", "/members", json={"name": "Ada"})["token"]))


def submit(calls, change, count=1):
    return [calls("POST", "/versions/creatures/changes", json=change) for _ in range(count)]


def ended(calls, jobs):
    return [calls.get(f"/jobs/{job['id']}", wait=110) for job in jobs]
