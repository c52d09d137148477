import pytest

from tests.calls import Calls, problem


@pytest.mark.parametrize("header", [None, b"Bearer wrong", b"Bearer \xe9", b"Basic abc"])
def test_nothing_opens_without_a_valid_token(server, header):
    answer = server.client().get("/models", headers={"Authorization": header} if header else {})
    assert "token" in problem(answer, 401)
    assert answer.headers["www-authenticate"] == "Bearer"


def test_every_route_but_a_stated_few_asks_for_a_token(server):
    anyone = server.client()
    paths = anyone.get(f"{server.url}/openapi.json").json()["paths"]
    answers = {
        (method, path): anyone.request(method, server.url + path.replace("{", "").replace("}", ""))
        for path, methods in paths.items()
        for method in methods
    }
    unguarded = {path for (_, path), answer in answers.items() if answer.status_code != 401}
    signed = {path for path in paths if path.startswith("/api/v1/pictures/")}
    joining = {
        path for (method, path) in answers if method == "post" and path.endswith("}/participants")
    }
    public = {"/healthz", "/readyz", "/api/v1/studies/{study}/invitation"}
    assert unguarded == public | signed | joining


def test_a_version_is_private_until_its_maker_shares_it(owner, member):
    version = member.change(member.split_of())["version"]

    def history(calls):
        return {one["id"] for one in calls.get("/models/creatures/versions", limit=1000)["items"]}

    assert version in history(member) - history(owner)
    for path in (f"/versions/{version}/prototypes", f"/jobs/{version}"):
        problem(owner.http.get(path), 404)
    problem(owner.http.get("/versions/creatures/comparison", params={"before": version}), 404)

    member("PATCH", f"/versions/{version}", json={"shared": True})
    assert version in history(owner)
    assert owner.get(f"/versions/{version}")["author"] == "Ada"
    problem(owner.http.patch(f"/versions/{version}", json={"shared": False}), 403)


def test_labels_are_their_makers_alone(owner, member):
    asked = {"version": "creatures", "prototype": owner.prototypes()[0]["id"]}
    session = owner("POST", "/labeling-sessions", json=asked)["id"]
    problem(member.http.get(f"/labeling-sessions/{session}"), 404)
    problem(member.http.put(f"/labeling-sessions/{session}/labels", json={"labels": {}}), 404)


@pytest.mark.parametrize(
    ("method", "path"),
    [("GET", "/members"), ("DELETE", "/models/creatures"), ("POST", "/models?name=mine")],
)
def test_a_member_cannot_do_the_owners_work(member, method, path):
    assert "owner" in problem(member.http.request(method, path), 403)


def test_a_revoked_token_stops_working_at_once(server, owner):
    issued = owner("POST", "/members", json={"name": "Grace"})
    grace = Calls(server.client(issued["token"]))
    assert grace.get("/me")["name"] == "Grace"
    assert owner("DELETE", f"/members/{issued['id']}")["revoked"]
    assert "revoked" in problem(grace.http.get("/me"), 401)
