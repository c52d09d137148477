"""Tokens, logs and metrics, on one server that chose its own token."""

import json
import logging

import pytest
from prometheus_client.parser import text_string_to_metric_families

from harness.server import Server
from tests.calls import Calls, problem
from tests.study.people import Study
from yoursprotop.cli.logs import Redacting

METRICS_TOKEN = "only-for-scraping"


@pytest.fixture(scope="module")
def log(tmp_path_factory):
    return tmp_path_factory.mktemp("log") / "stderr"


@pytest.fixture(scope="module")
def watched(copy_workspace, log):
    variables = {"YOURSPROTOP_TOKEN": "", "YOURSPROTOP_METRICS_TOKEN": METRICS_TOKEN}
    with (
        log.open("wb") as file,
        Server(copy_workspace(), "--workers", "1", environment=variables, log=file) as running,
    ):
        yield running


def use(server, token):
    problem(server.client(server.token).get("/me"), 401)
    server.token, server.api = token, server.client(token)
    assert server.get("/me")["role"] == "owner"


def test_a_rotated_token_stops_at_once(watched, command):
    use(watched, watched.call("POST", "/members/owner/token")["token"])
    rotated = command("rotate-token", "--json", workspace=watched.workspace)
    use(watched, json.loads(rotated.stdout)["token"])


def test_a_token_from_the_environment_is_not_rotated(server, watched, command):
    assert "YOURSPROTOP_TOKEN" in problem(server.api.post("/members/owner/token"), 409)
    for refused in (
        command("rotate-token", workspace=server.workspace),  # only the server has the variable
        command("rotate-token", workspace=watched.workspace, YOURSPROTOP_TOKEN="given"),
    ):
        assert (refused.returncode, "YOURSPROTOP_TOKEN" in refused.stderr) == (1, True)


def test_the_log_is_json_and_identifies_nobody(watched, log):
    owner, person = Calls(watched.api), Study(watched).join("platform-id")
    issued = owner("POST", "/members", json={"name": "Ada"})
    picture = person.go("judge")["patches"][0]["url"]
    person.go()
    assert watched.client().get(watched.url + picture).status_code == 200
    watched.client(issued["token"]).get(f"/models/{issued['token']}?token={watched.token}")
    watched.client("mistyped-token").get("/me")

    text = log.read_text()
    signature = picture.rpartition("/")[2].removesuffix(".jpg")
    tokens = watched.token, issued["token"], person.token, "mistyped-token"
    for private in (*tokens, person.id, "platform-id", signature, "127.0.0.1"):
        assert private not in text
    lines = [json.loads(line) for line in text.splitlines()]
    assert ("get_me", 401) in {(line.get("route"), line.get("status")) for line in lines}
    assert "study_split" in {line.get("kind") for line in lines}
    assert "get_picture" not in text


def test_what_an_exception_quotes_is_hidden():
    private = ["s3cret", "x" * 43, f"{'a' * 24}.{'b' * 64}", "c" * 32, "platform-id"]
    error = ValueError("{} {} {} {}.jpg\nDETAIL:  Key (external_id)=({})".format(*private))
    record = logging.makeLogRecord({"msg": "Failed", "exc_info": (ValueError, error, None)})
    trace = json.loads(Redacting(True, ["s3cret", None]).format(record))["exception"]
    assert "ValueError" in trace and not any(one in trace for one in private)


def test_metrics_need_a_token_and_callers_cannot_add_labels(watched):
    def scraped():
        text = watched.client(METRICS_TOKEN).get(address).text
        samples = (one for family in text_string_to_metric_families(text) for one in family.samples)
        return {(one.name, *one.labels.values()): one.value for one in samples}

    def wander(name):
        for path in (f"/api/v1/models/{name}", f"/api/{name}", f"/{name}"):
            watched.api.get(watched.url + path)

    address, owner = f"{watched.url}/metrics", Calls(watched.api)
    problem(watched.client().get(address), 401)
    problem(
        watched.client(owner("POST", "/members", json={"name": "A"})["token"]).get(address), 403
    )
    problem(watched.client(METRICS_TOKEN).get("/models"), 401)
    assert watched.api.get(address).status_code == 200

    owner.change(owner.split_of())
    wander("first")
    before = scraped()
    wander("second")
    after = scraped()
    assert after.keys() == before.keys()
    missed = "yoursprotop_requests_total", "get_model", "404"
    assert after[missed] == before[missed] + 1
    assert after["yoursprotop_jobs", "change", "done"] == 1
    assert after["yoursprotop_slots", "free"] == after["yoursprotop_nodes", "ok"] == 1
    assert after["yoursprotop_queue_waiting", "changes"] == 0
