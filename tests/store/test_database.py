import stat

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from sqlalchemy import text
from sqlmodel import SQLModel

import yoursprotop.api.main  # noqa: F401 (declares every table)
from yoursprotop.errors import Conflict
from yoursprotop.store.workspace import Workspace


def test_the_migrations_build_the_tables_that_the_code_declares(tmp_path):
    with Workspace(tmp_path).database.engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), SQLModel.metadata) == []


def test_a_workspace_from_a_newer_release_is_refused(tmp_path):
    with Workspace(tmp_path).database.engine.begin() as connection:
        connection.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(Conflict, match=r"newer release.*9999"):
        Workspace(tmp_path)


def test_the_secrets_last_and_are_the_owners_alone(tmp_path):
    first = Workspace(tmp_path / "odd %s ?name").secrets
    assert (
        Workspace(tmp_path / "odd %s ?name").secrets == first != Workspace(tmp_path / "b").secrets
    )
    assert stat.S_IMODE((tmp_path / "b" / "secrets.json").stat().st_mode) == 0o600
