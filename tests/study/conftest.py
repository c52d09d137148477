import pytest


@pytest.fixture
def server(either_server):
    """Every study runs on both databases."""
    return either_server
