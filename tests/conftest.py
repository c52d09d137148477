"""One small fitted model, shared by the whole run, and servers on copies of its workspace."""

import shutil
from pathlib import Path

import pytest
from hypothesis import settings

from harness.server import Server
from yoursprotop.data.creatures import write_creatures
from yoursprotop.store.workspace import Workspace

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

BACKBONE = "resnet18.a1_in1k"
SHARED_DATA = Path(__file__).parents[2] / "shared" / "data"


@pytest.fixture(scope="session")
def creatures(tmp_path_factory):
    """6 classes, with 12 training and 4 test photos of each."""
    folder = tmp_path_factory.mktemp("creatures")
    write_creatures(folder, classes=6, train=12, test=4)
    return folder


@pytest.fixture(scope="session")
def copy_workspace(tmp_path_factory, creatures):
    """Makes a fresh workspace that holds the model "creatures"."""
    from yoursprotop.service import local

    template = Workspace(tmp_path_factory.mktemp("template"))
    local.fit(template, creatures, "creatures", BACKBONE)
    template.database.engine.dispose()
    return lambda: shutil.copytree(template.path, tmp_path_factory.mktemp("copy") / "workspace")


@pytest.fixture(scope="session")
def server(copy_workspace):
    """Shared by many tests: add what you like, but leave the model "creatures" in place."""
    with Server(copy_workspace(), "--backbone", BACKBONE) as running:
        yield running
