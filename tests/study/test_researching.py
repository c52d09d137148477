import json
import os
import subprocess
import time

import pytest
from sqlmodel import SQLModel

from harness.server import COMMAND
from tests.calls import Calls, problem
from tests.study.people import CODE, Person, Study, usual
from yoursprotop.errors import Busy
from yoursprotop.service.studies.doorway import BURST, PER_SECOND, Doorway
from yoursprotop.store.workspace import Workspace


def history(server):
    return {one["id"] for one in server.get("/models/creatures/versions", limit=1000)["items"]}


def traces(server, text):
    with Workspace(server.workspace, server.database_url).database.frozen() as connection:
        tables = SQLModel.metadata.sorted_tables
        rows = [row for table in tables for row in connection.execute(table.select())]
    return [row for row in rows if text in str(tuple(row))]


def test_a_study_takes_the_detectors_top_ten_and_says_when_there_are_fewer(server):
    ranked = Calls(server.api).prototypes(order="inconsistency")
    flagged = [one["id"] for one in ranked if one["inconsistency"]]
    asked = {"name": "Default", "version": "creatures", "completion_code": "X"}
    study = server.call("POST", "/studies", json=asked)
    assert [one["id"] for one in study["prototypes"]] == flagged[:10]
    assert (study["state"], study["url"]) == ("open", f"/study/{study['id']}")
    assert study["id"] in [one["id"] for one in server.get("/studies")["items"]]
    (notice,) = server.call("POST", "/studies", json={**asked, "count": 50})["notices"]
    assert f"only {len(flagged)} of the 50" in notice


@pytest.mark.parametrize(
    ("option", "status", "cause"),
    [
        ({"version": "nothing"}, 404, "no version"),
        ({"prototypes": ["999999"]}, 404, "no prototype"),
        ({"attention_checks": 1}, 422, "2 failed checks"),
        ({"return_url": "javascript:{code}"}, 422, "https://"),
        ({"consent": "a\0"}, 422, "NUL"),
    ],
)
def test_a_study_that_cannot_run_is_refused(server, option, status, cause):
    asked = {"name": "Bad", "version": "creatures", "completion_code": "X", **option}
    assert cause in problem(server.api.post("/studies", json=asked), status)


def test_a_preview_counts_for_nothing_and_the_first_person_freezes_the_protocol(server):
    study = Study(server, prototypes=1, cap=1)
    preview = Person(server, study.call("POST", "/previews")["token"])
    assert preview.go()["cohort"] == "preview"
    assert (study.get("/results")["participants"], study.rows()) == (0, [])

    study.call("PUT", json={**study.asked, "consent": "<b>New</b>"})
    assert "deleted" in problem(preview.http.get("/participant/step"), 401)
    assert study.join().step["text"] == "<b>New</b>"
    assert "frozen" in problem(study.send("PUT", json=study.asked), 409)


def test_pausing_admits_nobody_new_and_closing_takes_no_more_answers(server):
    study = Study(server)
    person = study.join()
    study.call("PATCH", json={"state": "paused"})
    assert "paused" in problem(study.knock(), 409)
    step = person.go("label")
    assert study.get()["people"]["labelling"] == 1
    study.call("PATCH", json={"state": "closed"})
    assert "closed" in problem(study.knock(), 409)
    assert "closed" in problem(person.send(step, usual(step)), 409)
    assert (person.step["outcome"], person.step["completion_code"]) == ("closed", None)
    study.call("PATCH", json={"state": "open"})
    assert person.step == step


def test_a_full_study_admits_nobody_until_a_place_is_abandoned(server):
    study = Study(server, cap=1)
    study.join()
    assert "full" in problem(study.knock(), 409)
    study.call("PATCH", json={"cap": None})
    study.join()

    hasty = Study(server, prototypes=1, cap=1, abandon_minutes=1e-7)
    first, _ = hasty.join(), hasty.join()
    assert hasty.get()["people"]["abandoned"] == 2
    assert first.go()["completion_code"] == CODE
    assert hasty.get("/results")["minutes"] == pytest.approx(4e-7)  # four screens, each capped
    assert "full" in problem(hasty.knock(), 409)


def test_joining_is_limited_for_each_study_and_recovers():
    clock = [0.0]
    doorway = Doorway(lambda: clock[0])
    for allowed in (BURST, PER_SECOND):
        for _ in range(allowed):
            doorway.enter("one")
        with pytest.raises(Busy):
            doorway.enter("one")
        doorway.enter("another")
        clock[0] += 1


def test_a_personal_model_exists_once_it_is_opened_and_goes_with_a_withdrawal(server):
    study, before = Study(server), history(server)
    person = study.join("regretful", external_session="visit")
    model = f"/participants/{person.id}/model?wait=60"
    assert "no finished split" in problem(study.send("POST", model), 409)
    person.go()
    assert history(server) == before
    assert person.id not in json.dumps(server.get("/jobs"))

    made, owner = study.call("POST", model)["result"], Calls(server.api)
    assert study.call("POST", model)["result"] == made
    labelled = [row["prototype"] for row in study.rows() if row["kind"] == "judge"]
    assert [one["prototype"] for one in made["splits"]] == labelled
    child = made["splits"][0]["into"][0]
    renamed = owner.change({"kind": "rename", "prototype": child, "name": "Ear"}, made["version"])
    derived = {made["version"], renamed["version"]}
    assert history(server) == before | derived
    on_top = {**study.asked, "version": renamed["version"], "prototypes": [child]}
    assert "withdraw" in problem(server.api.post("/studies", json=on_top), 422)
    for base in derived:
        fit = server.api.post(
            "/models",
            params={"name": "heir", "base": base},
            content=b"zip",
            headers={"Content-Type": "application/zip"},
        )
        assert "withdraw" in problem(fit, 422)

    for _ in range(2):
        assert person.http.delete("/participant").json()["outcome"] == "withdrawn"
    assert person.step["completion_code"] == CODE
    assert (history(server), study.rows(), study.get("/results")["participants"]) == (before, [], 0)
    assert not derived & {file.stem for file in server.workspace.glob("models/*/versions/*")}
    assert traces(server, "regretful") == traces(server, renamed["version"]) == []
    assert len(traces(server, person.id)) == 1  # the row that counts a withdrawal


def test_the_consensus_splits_what_the_majority_would(server):
    study = Study(server)
    assert "majority" in problem(study.send("POST", "/consensus"), 409)
    study.join().go(answering=lambda step: "consistent" if step["kind"] == "judge" else True)
    study.join().go()
    problem(study.send("POST", "/consensus"), 409)
    study.join().go()
    made = study.call("POST", "/consensus?wait=60")["result"]
    assert [one["prototype"] for one in made["splits"]] == study.asked["prototypes"]

    leaver = study.join()
    leaver.go("judge")
    leaver.http.delete("/participant")
    assert "Delete the study first" in problem(server.api.delete("/models/creatures"), 409)
    assert study.send("DELETE").status_code == 204
    problem(study.send("GET"), 404)
    assert traces(server, study.created["id"]) == []
    assert made["version"] in history(server)


def test_the_platforms_id_is_only_in_the_payment_export_where_it_stays_text(server):
    study = Study(server, prototypes=1, name="A|b & 5%_x")
    person = study.join('=SUM(1,"2")')
    person.go()
    (payment,) = study.rows("payments.csv")
    assert payment["external_id"] == '\'=SUM(1,"2")'
    assert (payment["participant"], payment["code"]) == (person.id, CODE)

    rows, dataset = study.rows(), study.get("/answers.json")
    assert "SUM" not in json.dumps([rows, dataset]) and "C0DE" not in json.dumps(dataset)
    assert len(dataset["answers"]) == len(rows) == 13
    assert [row["column"] for row in study.rows("codebook.csv")] == list(rows[0])
    assert r"| A\|b \& 5%\_x | 100.0% ± 0.0% |" in study.send("GET", "/table.md").text
    latex = study.send("GET", "/table.tex").text
    assert r"A\textbar{}b \& 5\%\_x & 100.0\% $\pm$ 0.0\% &" in latex


def test_a_member_cannot_read_a_study(server):
    study = Study(server)
    with server.client(server.call("POST", "/members", json={"name": "Ada"})["token"]) as member:
        for path in ("", "/results", "/payments.csv"):
            problem(member.get(study.path + path), 403)


def test_a_dry_run_is_kept_apart_and_freezes_nothing(server):
    study = Study(server, cap=1, attention_checks=2)
    study.call("POST", "/simulation", json={"participants": 3, "error_rate": 0})
    deadline = time.monotonic() + 120
    while study.get()["simulated"]["completed"] < 3:
        assert time.monotonic() < deadline
        time.sleep(0.05)
    assert study.get("/annotations")["source"] != "detector"
    results = study.get("/results", cohort="simulated")
    assert (results["cohort"], results["inconsistent"]["std"]) == ("simulated", 0)
    assert {row["cohort"] for row in study.rows(cohort="simulated")} == {"simulated"}
    assert "(simulated)" in study.send("GET", "/table.md?cohort=simulated").text
    assert (study.get("/results")["participants"], study.get()["frozen"]) == (0, False)
    assert study.rows() == study.rows("payments.csv") == []

    link = server.url + study.created["url"]
    command = [COMMAND, "simulate", link, "--participants", "2", "--error-rate", "0", "--json"]
    environment = {**os.environ, "YOURSPROTOP_TOKEN": server.token}
    printed = subprocess.run(command, env=environment, capture_output=True, check=True).stdout
    assert json.loads(printed)["completed"] == 2
    study.send("DELETE", "/simulation")
    assert study.get()["simulated"]["joined"] == 0
