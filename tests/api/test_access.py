import pytest

from tests.calls import Calls, problem


@pytest.mark.parametrize("header", [None, b"Bearer wrong", b"Bearer \xe9", b"Basic abc"])
def test_nothing_opens_without_a_valid_token(server, header):
    answer = server.client().get("/models", headers={"Authorization": header} if header else {})
    assert "token" in problem(answer, 401)
    assert answer.headers["www-authenticate"] == "Bearer"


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


def test_a_revoked_token_stops_working_at_once(server, owner):
    issued = owner("POST", "/members", json={"name": "Grace"})
    grace = Calls(server.client(issued["token"]))
    assert grace.get("/me")["name"] == "Grace"
    assert owner("DELETE", f"/members/{issued['id']}")["revoked"]
    assert "revoked" in problem(grace.http.get("/me"), 401)
