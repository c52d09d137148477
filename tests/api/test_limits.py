import socket
from urllib.parse import urlsplit

import pytest
from fastapi.testclient import TestClient

from tests.calls import problem
from yoursprotop.api.main import create_app
from yoursprotop.errors import Busy
from yoursprotop.service import allowances, members
from yoursprotop.service.rates import Rates
from yoursprotop.service.running import Service
from yoursprotop.settings import Limits, ServerSettings
from yoursprotop.store.workspace import Workspace


def test_a_crowd_behind_one_address_and_a_busy_owner_are_within_the_rates():
    clock = [0.0]
    rates = Rates(Limits(), lambda: clock[0])
    for _ in range(400 * 90):  # pictures, all in one instant
        rates.admit("", "a university")
    rates.vouch("owner")
    for _ in range(120 * 80 * 4):  # two minutes of 80 splits a second, at four calls each
        clock[0] += 1 / (80 * 4)
        rates.admit("owner", "a university")

    with pytest.raises(Busy, match="500 a second"):
        for _ in range(10_001):
            rates.admit("owner", "a university")


def test_a_flood_is_turned_away_and_holds_up_nobody_who_has_signed_in(tmp_path):
    app, clock, limits = create_app(), [0.0], Limits(token_rate=1, address_rate=1)
    service = app.state.service = Service(Workspace(tmp_path), ServerSettings("owner's"))
    service.rates = Rates(limits, lambda: clock[0])
    member = members.issue(service.workspace, "Ada").token

    def ask(token, address="192.0.2.1"):
        client = TestClient(app, client=(address, 1))
        return client.get("/api/v1/me", headers={"Authorization": f"Bearer {token}"})

    assert [ask(member).status_code for _ in range(21)] == [200] * 20 + [429]
    assert ask("owner's").status_code == 200
    assert [ask(f"guess {n}").status_code for n in range(19)] == [401] * 18 + [429]
    assert ask("guess", "192.0.2.2").status_code == 401
    assert ask("owner's").status_code == 200
    for token, cause in [(member, "with this token"), ("guess", "from this address")]:
        refused = ask(token)
        assert cause in problem(refused, 429)
        assert refused.headers["x-content-type-options"] == "nosniff"
    clock[0] += int(refused.headers["retry-after"])
    assert (ask(member).status_code, ask("guess").status_code) == (200, 401)


def test_only_so_many_parties_are_remembered(monkeypatch):
    monkeypatch.setattr(allowances, "REMEMBERED", 3)
    counted = allowances.Allowances(1, 1)
    assert all(map(counted.take, range(10)))
    assert [party for party in range(10) if party in counted] == [7, 8, 9]


def many(count, value):
    return {str(number): value for number in range(count)}


CHANGES = "/versions/creatures/changes"
STUDY = {"name": "Ears", "version": "creatures", "completion_code": "C"}


@pytest.mark.parametrize(
    ("path", "body", "limit"),
    [
        (CHANGES, {"kind": "split", "prototype": "0", "labels": many(1001, "A")}, "1,000"),
        (CHANGES, {"kind": "split", "prototype": "0", "labels": many(50_000, "?")}, "1,000"),
        (CHANGES, {"kind": "merge", "prototypes": [*many(101, None)]}, "100 items"),
        (CHANGES, {"kind": "rename", "prototype": "0", "name": "é" * 101}, "100 characters"),
        ("/members", many(50_000, 0), "1,000"),
        ("/members", {"name": "x" * 101}, "100 characters"),
        ("/studies", {**STUDY, "consent": "x" * 20_001}, "20000 characters"),
        ("/studies/any/participants", {"external_id": "x" * 501}, "500 characters"),
    ],
    ids=lambda value: "" if isinstance(value, dict) else value,
)
def test_too_many_items_or_too_long_a_text_is_refused_with_the_limit(owner, path, body, limit):
    assert limit in problem(owner.http.post(path, json=body), 422)


def test_an_error_quotes_only_so_much(owner):
    assert len(problem(owner.http.post("/members", json={"x" * 500_000: 0}), 422)) == 2000


def answer_to(server, start):
    """To a request that is never finished."""
    with socket.create_connection(("127.0.0.1", urlsplit(server.url).port), 30) as connection:
        connection.sendall(start)
        return connection.recv(4096)


@pytest.mark.parametrize("start", [b"GET /", b"GET / HTTP/1.1\r\nCookie: "])
def test_an_endless_address_or_header_is_cut_off(server, start):
    answer = answer_to(server, start.ljust(64 * 2**10 + 1, b"x"))
    assert answer.startswith(b"HTTP/1.1 431") and b"64 KiB" in answer


@pytest.mark.parametrize("path", ["/models?name=x", "/versions/creatures/predictions"])
def test_a_large_body_is_refused_before_it_is_sent(server, path):
    def status(token, size):
        head = (
            f"POST /api/v1{path} HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {token}\r\n"
            f"Content-Type: multipart/form-data; boundary=x\r\nContent-Length: {size}\r\n\r\n"
        )
        return int(answer_to(server, head.encode()).split()[1])

    assert (status("wrong", 2**26), status(server.token, 2**40)) == (401, 413)
