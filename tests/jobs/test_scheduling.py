"""Placement and limits, judged by the workers' own records of when they ran what."""

import os
import subprocess
import time
from collections import defaultdict

import pytest

from harness.server import COMMAND, Server, running_as
from tests.calls import Calls, problem
from tests.jobs.nodes import Nodes, ended, eventually, member, slots, submit


def most_at_once(jobs):
    spans = [job["placement"] for job in jobs]
    return max(
        sum(other["started"] <= span["started"] < other["ended"] for other in spans)
        for span in spans
    )


def by_gpu(jobs):
    found = defaultdict(list)
    for job in jobs:
        found[job["placement"]["node"], job["placement"]["gpu"]].append(job)
    return found


def test_work_follows_the_nodes_onto_every_gpu_and_keeps_within_the_limits(copy_workspace):
    limits = ("--gpu-slots", "2", "--user-slots", "3")
    with Nodes() as nodes, nodes.serve(copy_workspace(), *limits) as server:
        owner, ada = Calls(server.api), member(server)
        lacking = "No node of the cluster offers a CPU or a GPU"
        assert lacking in problem(owner.http.get("/versions/creatures/prototypes"), 503)
        assert lacking in problem(owner.http.get(f"{server.url}/readyz"), 503)
        assert lacking in owner.get("/cluster")["missing"]

        first = nodes.add(gpus=2)
        eventually(lambda: slots(owner) == 4)
        assert owner.get(f"{server.url}/readyz") == {"status": "ok"}
        change = owner.split_of(method="paper")
        jobs = {owner: submit(owner, change, 12), ada: submit(ada, change, 12)}
        second = nodes.add(gpus=1)
        while slots(owner) < 6:  # keeps both people's queues from running dry
            for calls in jobs:
                ended(calls, jobs[calls][-8:-7])
                jobs[calls] += submit(calls, change)
        for calls in jobs:
            jobs[calls] += submit(calls, change, 8)
        jobs = {calls: ended(calls, some) for calls, some in jobs.items()}

        everything = [*jobs[owner], *jobs[ada]]
        assert {job["state"] for job in everything} == {"done"}
        gpus = by_gpu(everything)
        assert set(gpus) == {(first.node_id, "0"), (first.node_id, "1"), (second.node_id, "0")}
        assert max(map(most_at_once, gpus.values())) == 2
        assert max(map(most_at_once, jobs.values())) == 3

        # With every slot free, a line of versions stays with the worker that holds it.
        version, places = "creatures", set()
        for _ in range(4):
            version = owner.change(owner.split_of(version), version)["version"]
            places |= set(by_gpu([owner.get(f"/jobs/{version}")]))
        assert len(places) == 1


def test_500_queued_splits_delay_another_person_by_one_turn_at_most(copy_workspace):
    with Nodes() as nodes:
        nodes.add(gpus=1)
        with nodes.serve(copy_workspace(), "--gpu-slots", "1") as server:
            owner, ada = Calls(server.api), member(server)
            change, flood = owner.split_of(method="paper"), []
            while (
                answer := owner.http.post("/versions/creatures/changes", json=change)
            ).is_success:
                flood.append(answer.json())
            assert "500 changes in the queue" in problem(answer, 429)
            assert int(answer.headers["retry-after"]) > 0

            (hers,) = submit(ada, change)
            accepted = time.time()
            (hers,) = ended(ada, [hers])
            his = (job["placement"] for job in owner.get("/jobs", limit=1000)["items"])
            passed = [
                ran
                for ran in his
                if ran and accepted < ran["started"] < hers["placement"]["started"]
            ]
            assert len(passed) <= 1
            assert owner.get("/cluster")["queues"][0]["waiting"] > 400

            assert owner("DELETE", f"/jobs/{flood[-1]['id']}")["state"] == "cancelled"
            problem(owner.http.get(f"/versions/{flood[-1]['id']}"), 404)


@pytest.mark.parametrize("ending", ["cancelled", "failed"])
def test_a_stuck_job_is_cancelled_or_timed_out_and_its_slot_works_again(copy_workspace, ending):
    limit = "600" if ending == "cancelled" else "8"
    with Server(copy_workspace(), "--workers", "1", "--change-seconds", limit) as server:
        owner = Calls(server.api)
        jobs = submit(owner, owner.split_of(method="paper"), 10)
        (worker,) = running_as("ray::Worker", server.descendants())
        worker.suspend()
        time.sleep(1)  # for an answer that was already on its way
        (stuck,) = (job for job in owner.get("/jobs")["items"] if job["state"] == "running")
        if ending == "cancelled":
            owner("DELETE", f"/jobs/{stuck['id']}")

        others = {job["id"]: job for job in ended(owner, jobs)}
        stuck = others.pop(stuck["id"])
        assert stuck["state"] == ending
        assert {job["state"] for job in others.values()} == {"done"}
        eventually(lambda: not worker.is_running())
        problem(owner.http.get(f"/versions/{stuck['id']}"), 404)
        if ending == "failed":
            assert "limit of 8 seconds" in stuck["error"]
            assert [one["job"] for one in owner.get("/cluster")["failures"]] == [stuck["id"]]


def test_an_idempotency_key_gives_one_job_however_often_it_is_sent(server):
    owner, ada = Calls(server.api), member(server)
    path, key = "/versions/creatures/changes?wait=60", {"Idempotency-Key": "once"}
    first, again, hers = (
        calls("POST", path, json=owner.split_of(), headers=key) for calls in (owner, owner, ada)
    )
    assert first == again
    assert hers["id"] != first["id"]
    other = owner.http.post(path, json=owner.split_of(rank=1), headers=key)
    assert "different request" in problem(other, 409)


def test_a_cluster_refuses_the_wrong_token(tmp_path):
    with Nodes() as nodes:
        command = [
            COMMAND,
            "serve",
            "--port",
            "0",
            "--workspace",
            tmp_path,
            "--cluster",
            nodes.ray.address,
        ]
        wrong = {**os.environ, "YOURSPROTOP_CLUSTER_TOKEN": "not the token of this cluster"}
        refused = subprocess.run(command, env=wrong, capture_output=True, text=True)
    assert refused.returncode == 1
    assert "YOURSPROTOP_CLUSTER_TOKEN" in refused.stderr
    assert "Traceback" not in refused.stderr
