import pytest

from tests.calls import MODEL, Calls, problem


@pytest.fixture
def owner(either_server):
    return Calls(either_server.api)


@pytest.fixture
def member(either_server, owner):
    with either_server.client(owner("POST", "/members", json={"name": "Ada"})["token"]) as client:
        yield Calls(client)


def allow(owner, member, quota):
    owner("PATCH", f"/members/{member.get('/me')['id']}/storage", json={"quota": quota})


def rename(calls):
    return {"kind": "rename", "prototype": calls.prototypes()[0]["id"], "name": "Ear"}


def test_jobs_queued_at_once_stop_at_the_quota_and_deleting_makes_room(
    either_server, owner, member
):
    def files(version):
        return list(either_server.workspace.glob(f"models/*/versions/{version}.*"))

    change, path = rename(member), f"/versions/{MODEL}/changes"
    first = member.change(change)["version"]
    size = files(first)[0].stat().st_size
    assert member.get("/me/storage") == {
        "used": size,
        "versions": size,
        "labeling_sessions": 0,
        "quota": 2**30,
    }

    allow(owner, member, 3 * size + 1)  # the spare byte lets every job into the queue
    queued = [member("POST", path, json=change)["id"] for _ in range(12)]
    jobs = [member.get(f"/jobs/{id}", wait=60) for id in queued]
    refused = [job for job in jobs if job["state"] != "done"]
    assert len(refused) == 10
    assert all("Delete versions" in job["error"] and not files(job["id"]) for job in refused)
    assert member.get("/me/storage")["used"] == 3 * size

    allow(owner, member, 3 * size)
    assert "quota" in problem(member.http.post(path, json=change), 403)
    assert member.http.delete(f"/versions/{first}").status_code == 204
    assert not files(first)
    member.change(change)
    assert owner.get("/me/storage")["quota"] is None


def test_labeling_sessions_count_and_can_be_deleted(owner, member):
    split = member.split_of()
    asked = {"version": MODEL, "prototype": split["prototype"]}
    path = f"/labeling-sessions/{member('POST', '/labeling-sessions', json=asked)['id']}"
    (listed,) = member.get("/labeling-sessions")["items"]
    allow(owner, member, listed["size"])
    problem(member.http.post("/labeling-sessions", json=asked), 403)
    problem(member.http.put(f"{path}/labels", json={"labels": split["labels"]}), 403)
    problem(member.http.patch("/members/owner/storage", json={"quota": None}), 403)
    problem(owner.http.delete(path), 404)
    assert member.http.delete(path).status_code == 204
    assert member.get("/me/storage")["used"] == 0


def test_only_ones_own_version_that_nothing_builds_on_is_deleted(owner, member):
    parent = member.change(rename(member))["version"]
    member("PATCH", f"/versions/{parent}", json={"shared": True})
    child = owner.change(owner.split_of(parent), parent)["version"]
    problem(owner.http.delete(f"/versions/{parent}"), 403)
    problem(owner.http.delete(f"/versions/{MODEL}"), 403)
    assert "builds on it" in problem(member.http.delete(f"/versions/{parent}"), 409)
    assert owner.http.delete(f"/versions/{child}").status_code == 204
    assert member.http.delete(f"/versions/{parent}").status_code == 204
    problem(member.http.get(f"/versions/{parent}"), 404)


def test_an_id_with_nul_is_not_found(owner):
    for kind in ("models", "versions", "jobs", "labeling-sessions", "studies"):
        problem(owner.http.get(f"/{kind}/a%00b"), 404)
    problem(owner.http.delete("/members/%00"), 404)
    assert owner.http.get("/jobs?kind=%00").status_code < 500
