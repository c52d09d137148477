from concurrent.futures import ThreadPoolExecutor

import pytest

import yoursprotop
from tests.calls import problem
from tests.jobs.nodes import eventually


def start(calls, version="creatures"):
    prototype = calls.prototypes(version, order="inconsistency")[0]["id"]
    return calls("POST", "/labeling-sessions", json={"version": version, "prototype": prototype})


def put(calls, session, labels, **more):
    return calls.http.put(
        f"/labeling-sessions/{session['id']}/labels", json={"labels": labels, **more}
    )


@pytest.mark.parametrize("method", ["nested", "paper"])
def test_the_suggested_labels_split_a_prototype_into_the_previewed_galleries(owner, method):
    before, session = owner.prototypes(), start(owner)
    assert put(owner, session, session["suggested"]).json()["labels"] == session["suggested"]
    preview = owner.get(f"/labeling-sessions/{session['id']}/preview", method=method)
    answer = owner.http.post(
        f"/labeling-sessions/{session['id']}/split?wait=60", json={"method": method}
    )

    assert (answer.status_code, answer.json()["state"]) == (200, "done")
    version, made = (answer.json()["result"][key] for key in ("version", "prototypes"))
    listed = {one["id"] for one in owner.prototypes(version)}
    assert listed == {one["id"] for one in before} - {session["prototype"]} | set(made.values())
    assert {one["label"]: one["patches"] for one in preview["concepts"]} == {
        label: owner.patches(made[label], version) for label in "AB"
    }
    assert owner.prototypes() == before


def test_a_split_that_is_not_waited_for_is_a_job_to_ask_about(server, owner):
    session = start(owner)
    put(owner, session, session["suggested"])
    answer = owner.http.post(f"/labeling-sessions/{session['id']}/split")
    assert (answer.status_code, answer.json()["state"]) == (202, "queued")
    job = owner.get(server.url + answer.headers["location"], wait=60)
    assert job["state"] == "done"
    assert owner("DELETE", f"/jobs/{job['id']}") == job


def test_labels_may_reach_past_the_gallery(owner):
    session = start(owner)
    last = owner.patches(session["prototype"], limit=1000)[-1]
    assert last not in session["patches"]
    assert put(owner, session, {last["id"]: "other"}).json()["patches"][-1] == last


def test_bad_labels_are_refused_and_the_old_ones_stay(owner):
    session = start(owner)
    own = session["patches"][0]["id"]
    put(owner, session, {own: "A"})
    other = owner.prototypes(order="inconsistency")[-1]["id"]
    foreign = owner.patches(other)[0]["id"]
    assert f"Patch {foreign} is not a patch of" in problem(put(owner, session, {foreign: "A"}), 422)
    assert "labels" in problem(put(owner, session, {own: "wing"}), 422)
    assert "labels" in problem(put(owner, session, {"nonsense": "A"}), 422)
    split = owner.http.post(f"/labeling-sessions/{session['id']}/split?wait=60")
    assert "Only concept A has patches" in problem(split, 422)
    assert owner.get(f"/labeling-sessions/{session['id']}")["labels"] == {own: "A"}


def test_a_stale_tab_overwrites_nothing_and_a_repeat_changes_nothing(owner):
    session = start(owner)
    first, second = ({patch["id"]: "A"} for patch in session["patches"][:2])
    assert put(owner, session, first, revision=0).json()["revision"] == 1
    assert put(owner, session, first, revision=0).json()["revision"] == 1
    assert "changed elsewhere" in problem(put(owner, session, second, revision=0), 409)
    assert owner.get(f"/labeling-sessions/{session['id']}")["labels"] == first


def test_splits_at_the_same_time_each_give_their_own_version(owner):
    changes = [owner.split_of(rank=rank) for rank in range(8)]
    with ThreadPoolExecutor(8) as threads:
        results = list(threads.map(owner.change, changes))
    everything = {one["id"] for one in owner.prototypes()}
    for change, result in zip(changes, results, strict=True):
        left = {one["id"] for one in owner.prototypes(result["version"])}
        assert everything - left == {change["prototype"]}


def test_two_branches_compare_although_their_new_prototypes_share_ids(owner):
    left, right = (owner.change(owner.split_of(rank=rank)) for rank in (0, 1))
    named = owner.prototypes(order="importance")[2]["id"]
    last = owner.change({"kind": "rename", "prototype": named, "name": "<b>"}, right["version"])
    found = owner.get(f"/versions/{last['version']}/comparison", before=left["version"])
    for side, own, other in (("only_before", left, right), ("only_after", right, left)):
        expected = {*own["prototypes"].values(), other["splits"][0]["prototype"]}
        assert {one["id"] for one in found[side]} == expected
    assert [(one["before"], one["after"]["name"]) for one in found["renamed"]] == [(None, "<b>")]
    assert (found["changed_galleries"], found["accuracy"]["on"]) == (0, "test")


def test_the_bundle_predicts_as_the_server_does_after_every_kind_of_edit(
    owner, creatures, tmp_path
):
    version = owner.change(owner.split_of(method="paper"))["version"]
    version = owner.change({"kind": "auto_split", "count": 2}, version)["version"]
    a, b, c, d = (one["id"] for one in owner.prototypes(version, order="importance")[:4])
    for change in (
        {"kind": "merge", "prototypes": [a, b]},
        {"kind": "remove", "prototype": c},
        {"kind": "rename", "prototype": d, "name": "crête"},
    ):
        version = owner.change(change, version)["version"]
    (tmp_path / "bundle").write_bytes(owner.http.get(f"/versions/{version}/bundle").content)
    model = yoursprotop.load(tmp_path / "bundle")

    for photo in sorted((creatures / "test").glob("*/*"))[::2]:
        served, own = owner.predict(photo, version), model.predict(photo).model_dump(mode="json")
        assert (own["label"], own["score"]) == (
            served["label"],
            pytest.approx(served["score"], abs=1e-3),
        )
        assert {(e["prototype"], e["name"]) for e in own["evidence"]} == {
            (e["prototype"], e["name"]) for e in served["evidence"]
        }
        added = sum(item["activation"] * item["weight"] for item in served["evidence"])
        assert added == pytest.approx(served["score"])


def test_a_refused_download_leaves_no_bundle_behind(server, owner):
    answer = owner.http.get("/versions/creatures/bundle", headers={"Range": "bytes=9999999999-"})
    assert answer.status_code == 416
    eventually(lambda: not list((server.workspace / "downloads").iterdir()))


def test_one_persons_slow_previews_are_limited(owner):
    session = start(owner)
    put(owner, session, session["suggested"])
    path = f"/labeling-sessions/{session['id']}/preview?method=paper"
    with ThreadPoolExecutor(12) as threads:
        assert {answer.status_code for answer in threads.map(owner.http.get, [path] * 12)} == {
            200,
            429,
        }
    assert owner.http.get(path).status_code == 200
