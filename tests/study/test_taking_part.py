import json

import pytest

from tests.calls import problem
from tests.study.people import CODE, Person, Study, all_alike, halves, usual


def ids(patches):
    return [patch["id"] for patch in patches]


@pytest.mark.parametrize("method", ["nested", "paper"])
def test_a_participant_goes_through_the_three_phases_to_their_code(server, method):
    study = Study(server, method=method)
    person = study.join()
    done = person.go()

    kinds = [step["kind"] for step in person.seen]
    assert kinds[:6] == ["consent", "instructions", "judge", "label", "judge", "label"]
    assert set(kinds[6:]) == {"compare"}
    assert done["completion_code"] == CODE
    assert done["return_url"] == "https://app.prolific.com/submissions/complete?cc=C0DE%20%261"
    assert person.step == done
    assert "C0DE" not in json.dumps(person.seen)
    compare = person.saw("compare")[0]
    assert compare["before"] == person.saw("judge")[0]["patches"]
    for patch in compare["before"] + compare["patches"]:
        assert patch.keys() == {"id", "url"}
    picture = server.client().get(server.url + compare["patches"][0]["url"])
    assert picture.headers["content-type"] == "image/jpeg"

    results, decisions = study.get("/results"), 2 + 20 + len(kinds[6:])
    assert (results["participants"], results["completed"]) == (1, 1)
    assert results["inconsistent"]["mean"] == results["more_consistent"]["mean"] == 1
    assert results["decisions"] == len(study.rows()) == decisions


def test_phase_three_shows_what_the_workbench_would_make_of_the_same_labels(server):
    study = Study(server, prototypes=1)
    person = study.join()
    person.go()
    labels = halves(person.saw("label")[0])
    change = {"kind": "split", "prototype": study.asked["prototypes"][0], "labels": labels}
    made = server.call("POST", "/versions/creatures/changes?wait=60", json=change)["result"]
    rows = [row for row in study.rows() if row["kind"] == "compare"]
    for concept, step, row in zip("AB", person.saw("compare"), rows, strict=True):
        address = f"/versions/{made['version']}/prototypes/{made['prototypes'][concept]}/patches"
        gallery = set(ids(server.get(address, limit=10)["items"]))
        assert set(ids(step["patches"])) == gallery
        assert int(row["labelled_shown"]) == len(gallery & labels.keys())


def test_everyone_judges_the_same_galleries_in_an_order_of_their_own(server):
    study, orders = Study(server, prototypes=4), []
    for person in (study.join() for _ in range(6)):
        person.go(answering=lambda step: "consistent" if step["kind"] == "judge" else True)
        orders.append([ids(step["patches"]) for step in person.saw("judge")])
    # Six people share one order of four prototypes by chance once in 24^5 runs.
    assert len({tuple(frozenset(gallery) for gallery in order) for order in orders}) > 1
    assert len({tuple(gallery) for order in orders for gallery in order}) > 4
    galleries = sorted(sorted(ids(one["patches"])) for one in study.created["prototypes"])
    assert [sorted(map(sorted, order)) for order in orders] == [galleries] * 6


def test_a_repeated_answer_is_stored_once_and_another_is_refused(server):
    study = Study(server)
    person = study.join()
    judge = person.go("judge")
    label = person.answer(judge, "inconsistent")
    assert person.answer(judge, "inconsistent") == label
    assert "another answer" in problem(person.send(judge, "consistent"), 409)
    assert person.step == label
    assert [row["answer"] for row in study.rows()] == ["inconsistent"]


def test_a_malformed_or_misplaced_answer_is_refused_and_changes_nothing(server):
    study = Study(server)
    person, other = study.join(), study.join()
    assert "true or false" in problem(person.send(person.step, "yes"), 422)
    problem(person.send(person.step, 1), 422)
    assert "current step" in problem(person.send(other.step, True), 409)
    assert "consistent, inconsistent" in problem(person.send(person.go("judge"), True), 422)
    step, before = person.go("label"), study.rows()
    good, first = halves(step), step["patches"][0]["id"]
    for answer, cause in [
        ("A", "maps each patch"),
        ({first: "A"}, "has no label"),
        ({**good, "1\0": "A"}, "not one of this step's"),
        ({**good, first: "C"}, "A, B, other"),
        (None, "answer"),
    ]:
        assert cause in problem(person.send(step, answer), 422)
    assert "current step" in problem(person.send({"id": step["id"] + "0"}, good), 409)
    assert (person.step, study.rows()) == (step, before)
    assert "ended" in problem(person.send(person.go(), True), 409)


def test_labels_that_cannot_be_split_are_revised_or_passed_over(server):
    study = Study(server, prototypes=3)
    person = study.join()
    step = person.go("label")
    assert person.answer(step, all_alike(step))["kind"] == "judge"  # a script is never held up

    for second_try in (all_alike, halves):
        step = person.go("label")
        again = person.answer(step, all_alike(step), warn=True)
        assert "10 as A and 0 as B" in again["obstacle"]
        assert (again["labels"], person.step) == (all_alike(step), again)
        person.answer(again, second_try(again))
    person.go()

    results = study.get("/results")
    assert results["labelling"] == {"splittable": 0, "revised": 1, "went_on": 2, "failed_splits": 0}
    rows = study.rows()
    assert sum(row["kind"] == "draft" for row in rows) == 20
    assert results["decisions"] == sum(row["counted"] == "true" for row in rows) == 3 + 30 + 2


@pytest.mark.parametrize("kind", ["consent", "instructions"])
def test_nothing_is_kept_of_someone_who_declines(server, kind):
    study = Study(server, declined_code="NO", cap=1)
    person = study.join("reluctant")
    step = person.go(kind)
    done = person.answer(step, False)
    assert (done["outcome"], done["completion_code"]) == ("declined", "NO")
    assert "return your submission" in done["text"]
    assert person.answer(step, False) == person.step == done
    assert study.get("/participants")["items"] == study.rows("payments.csv") == []
    assert (study.get()["people"]["declined"], study.get("/results")["participants"]) == (1, 0)
    study.join("reluctant")


def test_someone_who_withdraws_after_consenting_cannot_join_again(server):
    study = Study(server)
    study.join("undecided").http.delete("/participant")
    study.join("undecided")

    person, asked = study.join("ada", external_session="visit"), study.join("bob")
    person.go("judge")
    asked.go("instructions")
    farewell = person.http.delete("/participant").json()
    assert farewell["completion_code"] is None and "return your submission" in farewell["text"]
    study.send("DELETE", f"/participants/{asked.id}")
    for again in (study.knock("ada", external_session="visit"), study.knock("bob")):
        assert "cannot join it again" in problem(again, 409)
    assert study.get()["people"]["withdrawn_after_completing"] == 0
    Study(server).join("ada")


def test_someone_who_withdraws_after_completing_keeps_their_code(server):
    study = Study(server, prototypes=1)
    person = study.join()
    done = person.go()
    for _ in range(2):
        farewell = person.http.delete("/participant").json()
        assert (farewell["outcome"], farewell["completion_code"]) == ("withdrawn", CODE)
    assert farewell["return_url"] == done["return_url"] and "return" not in farewell["text"]
    assert (person.step, study.rows("payments.csv")) == (farewell, [])
    people = study.get()["people"]
    assert (people["completed"], people["withdrawn"], people["withdrawn_after_completing"]) == (
        0,
        1,
        1,
    )


@pytest.mark.parametrize("way", ["declines", "withdraws"])
def test_the_id_of_someone_who_leaves_is_in_none_of_sqlites_files(server, way):
    if server.database_url:
        pytest.skip("PostgreSQL's files are its own.")
    name = f"somebody-who-{way}"
    person = Study(server).join(name)
    if way == "declines":
        person.answer(person.step, False)
    else:
        person.go("label")
        person.http.delete("/participant")
    files = list(server.workspace.glob("yoursprotop.db*"))
    assert files and not any(name.encode() in file.read_bytes() for file in files)


def test_two_failed_checks_end_the_study_and_one_does_not(server):
    study = Study(server, attention_checks=2, failed_code="MISSED")

    def missing(count):
        person = study.join()
        for _ in range(count):
            step = person.go("check")
            person.answer(step, next(one for one in step["options"] if one != usual(step)))
        return person.go()

    assert [missing(count)["completion_code"] for count in (1, 2)] == [CODE, "MISSED"]
    results = study.get("/results")
    assert (results["participants"], results["completed"]) == (2, 1)


def test_a_control_looks_like_any_comparison_and_stays_out_of_the_table(server):
    study = Study(server, controls=1)
    person = study.join()
    person.go()
    shown = person.saw("compare")
    assert len(shown) == 6
    assert all(step.keys() == shown[0].keys() for step in shown)
    assert "control" not in json.dumps(shown)
    results = study.get("/results")
    assert (results["decisions"], results["control"]["shuffled"]["values"]) == (26, [1])
    job = study.call("POST", f"/participants/{person.id}/model?wait=60")
    assert len(job["result"]["splits"]) == 2


def test_only_a_token_the_same_pair_or_the_owners_link_resumes(server):
    study = Study(server)
    person = study.join("ada", external_session="first")
    step = person.go("label")
    assert study.join("ada", external_session="first").step == step == person.step
    study.join("bob")
    for again in (study.knock("ada"), study.knock("ada", external_session="x"), study.knock("bob")):
        assert "already joined" in problem(again, 409)
    link = study.call("POST", f"/participants/{person.id}/link")["url"]
    page, _, token = link.partition("#participant=")
    assert (page, Person(server, token).step) == (study.created["url"], step)
    assert study.get()["people"]["joined"] == 2
    problem(study.knock("a\0b"), 422)


def test_a_participant_reaches_nothing_else(server):
    study = Study(server)
    person = study.join()
    for path, methods in server.api.get(f"{server.url}/openapi.json").json()["paths"].items():
        own = path.startswith(("/api/v1/participant", "/api/v1/pictures")) or "/api/" not in path
        address = server.url + path.replace("{study}", study.created["id"])
        for method in methods:
            joining = path.endswith("/invitation") or (method, path[-13:]) == (
                "post",
                "/participants",
            )
            if not own and not joining:
                problem(person.http.request(method, address), 401)
    forged = f"{study.join().id}.{person.token.partition('.')[2]}"
    for token in (forged, person.id, server.token):
        problem(server.client(token).get("/participant/step"), 401)
    assert "C0DE" not in server.client().get(f"{study.path}/invitation").text
    assert "key" in problem(study.knock(simulation_key="guess"), 403)
