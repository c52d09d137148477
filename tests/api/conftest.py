import pytest

from tests.calls import Calls


@pytest.fixture
def owner(server):
    return Calls(server.api)


@pytest.fixture
def member(server):
    issued = server.call("POST", "/members", json={"name": "Ada"})
    with server.client(issued["token"]) as client:
        yield Calls(client)
