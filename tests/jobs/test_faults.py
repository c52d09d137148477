"""Kill each part of a cluster in mid-job."""

import io
import time

import pytest
from PIL import Image

from harness.server import Server, running_as
from tests.calls import Calls, zipped
from tests.jobs.nodes import Nodes, ended, eventually, slots, submit
from yoursprotop.data.creatures import write_creatures

ONE_SLOT = ("--gpu-slots", "1")


def assert_each_ended_once_and_whole(owner, jobs):
    assert [job["state"] for job in ended(owner, jobs)] == ["done"] * len(jobs)
    made = [one["id"] for one in owner.get("/models/creatures/versions", limit=1000)["items"]]
    assert sorted(made[1:]) == sorted(job["id"] for job in jobs)
    # All asked for the same seeded split, so a half-written version would differ or not open.
    assert len({str(owner.get(f"/versions/{one}/prototypes")) for one in made[1:]}) == 1


def busy(owner, change):
    jobs = submit(owner, change, 12)
    eventually(lambda: "running" in {job["state"] for job in owner.get("/jobs")["items"]})
    return jobs


def test_jobs_outlive_a_killed_worker_and_a_killed_node(copy_workspace):
    with Nodes() as nodes:
        node = nodes.add(gpus=1)
        with nodes.serve(copy_workspace(), *ONE_SLOT) as server:
            owner = Calls(server.api)
            change = owner.split_of(method="paper")
            jobs = busy(owner, change)
            nodes.workers(node)[0].kill()
            assert_each_ended_once_and_whole(owner, jobs)

            jobs += busy(owner, change)
            nodes.kill(node)
            last = f"/jobs/{jobs[-1]['id']}"
            eventually(lambda: "No node of the cluster" in (owner.get(last)["missing"] or ""))
            spare = nodes.add()
            assert_each_ended_once_and_whole(owner, jobs)
            assert owner.get(last)["placement"]["node"] == spare.node_id


def test_jobs_outlive_a_killed_api_and_a_killed_head(copy_workspace):
    workspace = copy_workspace()
    with Nodes() as nodes:
        nodes.add(gpus=1)
        with nodes.serve(workspace, *ONE_SLOT) as server:
            owner = Calls(server.api)
            change = owner.split_of(method="paper")
            jobs = busy(owner, change)
            server.kill()
        with nodes.serve(workspace, *ONE_SLOT) as server:
            owner = Calls(server.api)
            assert_each_ended_once_and_whole(owner, jobs)
            jobs += busy(owner, change)
            nodes.kill(nodes.ray.head_node)
            assert server.process.wait(120) != 0  # so that whatever supervises it starts it again
    with Nodes() as nodes:
        nodes.add(gpus=1)
        with nodes.serve(workspace, *ONE_SLOT) as server:
            assert_each_ended_once_and_whole(Calls(server.api), jobs)


@pytest.fixture(scope="module")
def many_photos(tmp_path_factory):
    """Five shards' worth."""
    folder = tmp_path_factory.mktemp("few")
    write_creatures(folder, classes=2, train=6, test=1)

    def turned(photo, degrees):
        file = io.BytesIO()
        Image.open(photo).rotate(degrees).save(file, "JPEG")
        return file.getvalue()

    return zipped(
        {
            f"{photo.parent.name}/{copy}-{photo.name}": turned(photo, copy)
            for photo in folder.glob("train/*/*")
            for copy in range(50)
        }
    )


def test_a_fit_spreads_over_the_nodes_leaves_the_slots_free_and_resumes_from_its_shards(
    copy_workspace, many_photos
):
    workspace = copy_workspace()
    with Nodes() as nodes:
        both = [nodes.add(gpus=1), nodes.add(gpus=1)]
        with nodes.serve(workspace, *ONE_SLOT) as server:
            owner = Calls(server.api)
            eventually(lambda: slots(owner) == 2)
            fit = owner("POST", "/models?name=many", content=many_photos)
            eventually(lambda: all(nodes.workers(node, "Fitter") for node in both))
            owner.change(owner.split_of())
            eventually(lambda: list(workspace.glob("drafts/*/shards/[!.]*")))
            assert owner.get(f"/jobs/{fit['id']}")["state"] == "running"
            nodes.kill(both[0])
            server.kill()
            saved, killed = len(list(workspace.glob("drafts/*/shards/[!.]*"))), time.time()
        with nodes.serve(workspace, *ONE_SLOT) as server:
            (fit,) = ended(Calls(server.api), [fit])
            assert (fit["state"], fit["result"]["photos"]) == ("done", 600)
            eventually(lambda: not nodes.workers(both[1], "Fitter"))
    copies = (workspace / "models" / fit["id"] / "photos").iterdir()
    assert sum(copy.stat().st_mtime < killed for copy in copies) >= 128 * saved > 0


def test_a_read_outlives_a_worker_that_hangs(copy_workspace):
    with Server(copy_workspace(), "--workers", "1") as server:
        before = Calls(server.api).prototypes()
        (worker,) = running_as("ray::Worker", server.descendants())
        worker.suspend()
        assert Calls(server.api).prototypes() == before
        eventually(lambda: not worker.is_running())
