"""Trace a whole server's sockets, in a network namespace from which nothing could leave."""

import ipaddress
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

OWN_ADDRESS = "192.0.2.1"  # given to the namespace's loopback device, to stand for a network card
SET_UP = f'ip link set lo up && ip address add {OWN_ADDRESS} dev lo && exec "$@"'
ISOLATED = ["unshare", "--net", "--map-root-user", "sh", "-c", SET_UP, "-"]
JOB = """
import sys, psutil
from pathlib import Path
from harness.server import Server
from tests.calls import Calls

traced = "trace=connect,sendto,sendmsg,bind"
tracer = ["strace", "-f", "--seccomp-bpf", "-e", traced, "-o", sys.argv[2]]
secret = {"YOURSPROTOP_CLUSTER_TOKEN": "a secret of the cluster"}
options = ["--workers", "1", *sys.argv[3:]]
server = Server(Path(sys.argv[1]), *options, under=tracer, environment=secret)
try:
    calls = Calls(server.api)
    calls.change(calls.split_of())
    calls("POST", "/models?name=task&wait=120", content=b"starts a task, which fails")
finally:
    psutil.Process(server.process.pid).children()[0].terminate()
    server.process.wait(60)
"""
# Starts no node: what Ray's command would be told is printed in its place.
JOINING = """
from yoursprotop.jobs.cluster import join, ray
from yoursprotop.settings import ClusterSettings
from ray.scripts.scripts import start

start.main = lambda *_, **__: print(ray.util.get_node_ip_address())
join(ClusterSettings("192.0.2.1:6379", "192.0.2.2"), gpus=None)
"""


def addresses_in(trace):
    found = re.findall(r'(?:inet_addr\(|inet_pton\(AF_INET6, )"([^"]+)"', trace)
    parsed = map(ipaddress.ip_address, found)
    return {getattr(address, "ipv4_mapped", None) or address for address in parsed}


@pytest.fixture
def isolated():
    if not all(map(shutil.which, ["strace", "unshare", "ip"])):
        pytest.skip("Needs strace, unshare and ip.")
    if subprocess.run([*ISOLATED, "strace", "-o", "/dev/null", "true"]).returncode:
        pytest.skip("Needs the right to make a network namespace and to trace in it.")
    return ISOLATED


@pytest.fixture
def trace_of(isolated, copy_workspace, tmp_path):
    def traced(*options):
        job = [sys.executable, "-c", JOB, copy_workspace(), tmp_path / "trace", *options]
        subprocess.run([*isolated, *job], check=True, cwd=Path(__file__).parents[2])
        trace = (tmp_path / "trace").read_text()
        assert trace.count("connect(") > 10
        assert "htons(53)" not in trace  # a name lookup, even through a local resolver
        return trace

    return traced


def test_rays_traffic_stays_on_loopback(trace_of):
    assert {address.is_loopback for address in addresses_in(trace_of())} == {True}


def test_a_head_that_others_can_join_contacts_no_address_but_its_own(trace_of):
    trace = trace_of("--node-address", OWN_ADDRESS, "--cluster-port", "7001")
    assert re.search(r'bind\(.*htons\(7001\).*"::"', trace)  # on every device
    beyond = (a for a in addresses_in(trace) if not (a.is_loopback or a.is_unspecified))
    assert set(map(str, beyond)) == {OWN_ADDRESS}


def test_a_joining_node_is_told_its_address_and_does_not_look_for_it(isolated):
    assert subprocess.check_output([*isolated, sys.executable, "-c", JOINING]) == b"192.0.2.2\n"
