import pytest

from tests.planted import planted


@pytest.fixture(scope="session")
def index():
    return planted()
