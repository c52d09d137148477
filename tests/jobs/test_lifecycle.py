import socket
import subprocess

import psutil
import pytest

from harness.server import COMMAND, Server, running_as
from tests.calls import Calls


def survivors(processes):
    _, alive = psutil.wait_procs(processes, timeout=30)
    return [process.cmdline() for process in alive if process.status() != psutil.STATUS_ZOMBIE]


@pytest.mark.parametrize("ending", ["stop", "kill"])
def test_versions_labels_and_accepted_jobs_outlive_the_server_and_no_process_does(
    copy_workspace, ending
):
    workspace = copy_workspace()
    with Server(workspace, "--workers", "1") as first:
        calls = Calls(first.api)
        version = calls.change(calls.split_of(method="paper"))["version"]
        version = calls.change(calls.split_of(version), version)["version"]
        before = calls.prototypes(version, patches=10)
        asked = {"version": version, "prototype": before[0]["id"]}
        session = calls("POST", "/labeling-sessions", json=asked)["id"]
        labels = {"labels": {before[0]["patches"][0]["id"]: "C"}}
        labelled = calls("PUT", f"/labeling-sessions/{session}/labels", json=labels)
        change = calls.split_of(method="paper")
        jobs = [calls("POST", "/versions/creatures/changes", json=change) for _ in range(12)]
        assert calls.get(f"/jobs/{jobs[-1]['id']}")["state"] == "queued"
        processes = first.descendants()
        if ending == "kill":  # Ray's two agents then spend a minute trying to report it
            processes = set(processes) - set(running_as("Agent", processes))
        assert len(processes) >= 3
        getattr(first, ending)()
    assert first.process.returncode == (0 if ending == "stop" else -9)
    assert survivors(processes) == []

    with Server(workspace, "--workers", "1") as second:
        calls = Calls(second.api)
        assert calls.prototypes(version, patches=10) == before
        assert calls.get(f"/labeling-sessions/{session}") == labelled
        assert {calls.get(f"/jobs/{job['id']}", wait=120)["state"] for job in jobs} == {"done"}
        assert len(calls.get("/models/creatures/versions")["items"]) == 1 + 2 + len(jobs)


def test_a_second_server_on_a_workspace_is_refused(server):
    command = [COMMAND, "serve", "--port", "0", "--workspace", server.workspace]
    refused = subprocess.run(command, capture_output=True, text=True)
    assert refused.returncode == 1
    assert "Another server is already using the workspace" in refused.stderr


def test_a_port_in_use_is_named(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        command = [COMMAND, "serve", "--port", port, "--workspace", tmp_path]
        refused = subprocess.run(command, capture_output=True, text=True)
    assert refused.returncode == 1
    assert f"port {port}: Address already in use" in refused.stderr
