import pytest

from harness.server import running_as
from tests.calls import problem, zipped
from tests.jobs.nodes import eventually


def test_a_training_job_outlives_its_killed_worker(server, owner, creatures):
    photos = [p for folder in sorted(creatures.glob("test/*"))[:2] for p in folder.iterdir()]
    content = zipped({f"{photo.parent.name}/{photo.name}": photo.read_bytes() for photo in photos})
    query = {"name": "whole", "train": True, "backbone": "convnext_atto.d2_in1k", "grid": "coarse"}
    query |= {"epochs": 4, "prototypes": 24}
    job = owner("POST", "/models", params=query, content=content)

    def stage():
        now = owner.get(f"/jobs/{job['id']}")
        assert now["state"] in ("queued", "running"), now
        return now["progress"]["stage"] if now["progress"] else ""

    eventually(lambda: stage() and list(server.workspace.glob("drafts/*/checkpoints/[!.]*")))
    (worker,) = running_as("ray::Fitter", server.descendants())
    worker.kill()
    eventually(lambda: stage().startswith("Training on from step"))
    job = owner.get(f"/jobs/{job['id']}", wait=120)
    assert (job["state"], job["result"]["photos"]) == ("done", 8), job

    epochs = owner.get("/models/whole/curves")["items"]
    assert [epoch["epoch"] for epoch in epochs] == [1, 2, 3, 4, 5]
    assert len(owner.http.get("/models/whole/curves.csv").text.splitlines()) == 6
    assert owner.http.get("/models/whole/curves.png").content.startswith(b"\x89PNG")
    prototypes = owner.prototypes("whole")
    assert 0 < len(prototypes) <= 24
    assert all(owner.patches(prototype["id"], "whole") for prototype in prototypes)
    assert owner.http.delete("/models/whole").status_code == 204


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("train=true&epochs=0", "epochs"),
        ("train=true&rate=nan", "rate"),
        ("train=true&backbone=weights/mine", "backbone"),
        ("epochs=5", "need train=true"),
        ("train=true&base=creatures", "keeps its network"),
    ],
)
def test_options_that_cannot_be_met_are_refused_before_the_upload(owner, query, cause):
    assert cause in problem(owner.http.post(f"/models?name=refused&{query}"), 422)


def test_a_quick_fit_has_no_curves(owner):
    assert "no curves" in problem(owner.http.get("/models/creatures/curves.png"), 404)
