"""One small fitted model, shared by the whole run, and servers on copies of its workspace."""

import os
import shutil

import pytest
from hypothesis import settings

from harness.postgres import Postgres, binaries
from harness.server import Server
from yoursprotop.data.creatures import write_creatures
from yoursprotop.service import backups
from yoursprotop.settings import DATABASE_VARIABLE
from yoursprotop.store.workspace import Workspace

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

os.environ.pop(DATABASE_VARIABLE, None)  # a developer's own database is not for tests

BACKBONE = "resnet18.a1_in1k"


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
def sqlite_server(copy_workspace):
    """Shared by many tests: add what you like, but leave the model "creatures" in place."""
    with Server(copy_workspace(), "--backbone", BACKBONE) as running:
        yield running


@pytest.fixture(scope="session")
def server(sqlite_server):
    return sqlite_server


@pytest.fixture(scope="session")
def installed():
    """Gives back the path of a program that was found. Only CI must have them all."""

    def require(path, package):
        if path is None:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"Install {package} for this.")
        return path

    return require


@pytest.fixture(scope="session")
def postgres(installed):
    with Postgres(installed(binaries(), "postgresql")) as running:
        yield running


@pytest.fixture(params=["sqlite", "postgresql"])
def backend(request):
    return request.param


@pytest.fixture
def new_database(request, backend):
    """Gives the URL of an empty database of each kind in turn, which for SQLite is None."""
    return request.getfixturevalue("postgres").create if backend == "postgresql" else lambda: None


@pytest.fixture(scope="session")
def restore_workspace(tmp_path_factory, copy_workspace):
    """Like `copy_workspace`, on the database that it is given."""
    file = tmp_path_factory.mktemp("backup") / "creatures.zip"
    backups.back_up(Workspace(copy_workspace()), file)

    def restored(database_url):
        folder = tmp_path_factory.mktemp("restored")
        backups.restore(file, folder, database_url)
        return folder

    return restored


@pytest.fixture(scope="session")
def postgres_server(postgres, restore_workspace):
    url = postgres.create()
    with Server(restore_workspace(url), "--backbone", BACKBONE, database_url=url) as running:
        yield running


@pytest.fixture
def either_server(request, backend):
    return request.getfixturevalue("sqlite_server" if backend == "sqlite" else "postgres_server")
