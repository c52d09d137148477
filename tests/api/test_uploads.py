import time

import pytest

from tests.calls import problem, zipped
from yoursprotop.data.creatures import write_creatures


def files_in(folder, pattern):
    return {
        str(path.relative_to(folder)): path.read_bytes() for path in sorted(folder.glob(pattern))
    }


def upload(calls, files, **query):
    return calls("POST", "/models", params=query, content=zipped(files))


def test_a_zip_becomes_a_model_that_can_be_deleted(server, owner, creatures):
    files = files_in(creatures, "test/*/*")
    files = {name.replace("test/", "My photos/"): content for name, content in files.items()}
    broken = f"{min(files).rpartition('/')[0]}/broken.jpg"
    job = upload(owner, {**files, broken: b"?", "__MACOSX/._x": b"?"}, name="zipped", wait=300)
    assert (job["state"], job["result"]["photos"]) == ("done", 24)
    assert [one["photo"] for one in owner.get("/models/zipped/skipped")["items"]] == [
        broken.removeprefix("My photos/")
    ]
    (patch,) = owner.patches(owner.prototypes("zipped")[0]["id"], "zipped", limit=1)
    assert owner.http.get(server.url + patch["url"]).status_code == 200

    named = {"kind": "rename", "prototype": owner.prototypes("zipped")[0]["id"], "name": "private"}
    renaming = owner.change(named, "zipped")["version"]
    assert owner.http.delete("/models/zipped").status_code == 204
    problem(owner.http.get(f"/jobs/{renaming}"), 404)
    problem(owner.http.get("/versions/zipped/prototypes"), 404)
    problem(owner.http.get(server.url + patch["url"]), 404)
    assert not (server.workspace / "models" / job["result"]["model"]).exists()


def test_new_photos_and_classes_keep_every_correction(owner, tmp_path):
    split = owner.change(owner.split_of())
    child, removed = split["prototypes"]["A"], owner.prototypes(order="importance")[1]["id"]
    version = owner.change({"kind": "rename", "prototype": child, "name": "wing"}, split["version"])
    version = owner.change({"kind": "remove", "prototype": removed}, version["version"])["version"]
    write_creatures(tmp_path, classes=7, train=12, test=4)
    (new,) = {p.name for p in (tmp_path / "train").iterdir()} - set(
        owner.get("/models/creatures")["classes"]
    )

    job = upload(owner, files_in(tmp_path, f"t*/{new}/*"), name="more", base=version, wait=300)
    assert (job["state"], job["result"]["photos"]) == ("done", 96 + 16), job
    listed = {one["id"]: one for one in owner.prototypes("more")}
    assert listed[child]["name"] == "wing"
    assert not {removed, split["splits"][0]["prototype"]} & set(listed)
    classes = {one["name"]: one["accuracy"] for one in owner.get("/versions/more/classes")["items"]}
    assert classes[new] >= 0.5
    assert owner.get("/versions/more/metrics")["accuracy"] >= 0.7


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"not a zip", "zip"), (zipped({"cats/1.jpg": b"?"}), "The zip holds only one class")],
    ids=["not a zip", "one class"],
)
def test_a_bad_zip_fails_with_its_cause_and_no_path_of_the_server(server, owner, content, cause):
    job = owner("POST", "/models", params={"name": "bad", "wait": 300}, content=content)
    assert job["state"] == "failed"
    assert cause in job["error"]
    assert str(server.workspace) not in job["error"]
    assert not (server.workspace / "uploads" / job["id"]).exists()


def test_a_fit_shows_progress_and_a_cancelled_one_leaves_nothing(server, owner, creatures):
    job = upload(owner, files_in(creatures, "t*/*/*"), name="regretted")
    assert "being fitted" in problem(owner.http.post("/models?name=regretted"), 409)
    while job["progress"] is None or job["progress"]["stage"] != "Reading photos":
        assert job["state"] in ("queued", "running")
        job = owner.get(f"/jobs/{job['id']}", wait=0.05)
    assert job["progress"]["total"] == 96
    assert owner("DELETE", f"/jobs/{job['id']}")["state"] == "cancelled"
    for _ in range(600):
        if not [*server.workspace.glob("uploads/*"), *server.workspace.glob("drafts/*/")]:
            break
        time.sleep(0.1)
    else:
        pytest.fail("The cancelled fit's files are still there.")
    problem(owner.http.get("/models/regretted"), 404)


def test_a_name_that_is_taken_or_unusable_is_refused_before_the_upload(owner):
    assert "already taken" in problem(owner.http.post("/models?name=creatures"), 409)
    assert "slash" in problem(owner.http.post("/models?name=a/b"), 422)
