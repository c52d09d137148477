"""Trace a whole server's sockets, in a network namespace from which nothing could leave."""

import ipaddress
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ISOLATED = [
    "unshare",
    "--net",
    "--map-root-user",
    "sh",
    "-c",
    'ip link set lo up && exec "$@"',
    "-",
]
JOB = """
import sys, psutil
from pathlib import Path
from harness.server import Server
from tests.calls import Calls

traced = "trace=connect,sendto,sendmsg,bind"
tracer = ["strace", "-f", "--seccomp-bpf", "-e", traced, "-o", sys.argv[2]]
server = Server(Path(sys.argv[1]), "--workers", "1", under=tracer)
try:
    calls = Calls(server.api)
    calls.change(calls.split_of())
    calls("POST", "/models?name=task&wait=120", content=b"starts a task, which fails")
finally:
    psutil.Process(server.process.pid).children()[0].terminate()
    server.process.wait(60)
"""


def addresses_in(trace):
    found = re.findall(r'(?:inet_addr\(|inet_pton\(AF_INET6, )"([^"]+)"', trace)
    parsed = map(ipaddress.ip_address, found)
    return {getattr(address, "ipv4_mapped", None) or address for address in parsed}


def test_rays_traffic_stays_on_loopback(copy_workspace, tmp_path):
    if not all(map(shutil.which, ["strace", "unshare", "ip"])):
        pytest.skip("Needs strace, unshare and ip.")
    if subprocess.run([*ISOLATED, "strace", "-o", "/dev/null", "true"]).returncode:
        pytest.skip("Needs the right to make a network namespace and to trace in it.")
    command = [*ISOLATED, sys.executable, "-c", JOB, copy_workspace(), tmp_path / "trace"]
    subprocess.run(command, check=True, cwd=Path(__file__).parents[2], timeout=600)

    trace = (tmp_path / "trace").read_text()
    assert trace.count("connect(") > 10
    assert addresses_in(trace)
    assert [address for address in addresses_in(trace) if not address.is_loopback] == []
    assert "htons(53)" not in trace  # a name lookup, even through a local resolver
