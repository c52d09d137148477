import json
import shutil
import stat
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from sqlalchemy import text
from sqlmodel import SQLModel

import yoursprotop.api.main  # noqa: F401 (declares every table)
from yoursprotop.errors import BadInput, Conflict, NotFound, Unavailable, UserError
from yoursprotop.service import members, models
from yoursprotop.store import postgres as on_postgres
from yoursprotop.store import schema
from yoursprotop.store.database import Database
from yoursprotop.store.space import DiskFull
from yoursprotop.store.tables import now
from yoursprotop.store.workspace import Workspace, exclusively


def test_the_migrations_build_the_tables_that_the_code_declares(tmp_path, new_database):
    with Workspace(tmp_path, new_database()).database.engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), SQLModel.metadata) == []


def test_a_workspace_from_a_newer_release_is_refused(tmp_path, new_database):
    url = new_database()
    with Workspace(tmp_path, url).database.engine.begin() as connection:
        connection.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(Conflict, match=r"newer release.*9999"):
        Workspace(tmp_path, url)


def test_nothing_of_a_newer_workspace_is_touched(tmp_path):
    workspace = Workspace(tmp_path)
    workspace.database.engine.dispose()
    saved = json.loads(workspace.secrets_file.read_text())
    workspace.secrets_file.write_text(json.dumps({**saved, "format": 2, "owner_token": []}))
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    with pytest.raises(Conflict, match="newer release"):
        Workspace(tmp_path)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_the_database_is_not_migrated_under_a_running_server(tmp_path, new_database):
    database = Database(tmp_path, url := new_database())
    with database.altering() as connection:
        schema.migrate(connection, "0001")
    with exclusively(tmp_path / "server.lock", ""), pytest.raises(Conflict, match="older release"):
        Workspace(tmp_path, url)
    with database.frozen() as connection:
        assert schema.revision(connection) == "0001"
    with Workspace(tmp_path, url).unserved(""):
        Workspace(tmp_path, url)


@pytest.mark.parametrize(
    ("file", "cause"), [("secrets.json", "is damaged"), ("yoursprotop.db", "not a database")]
)
def test_a_damaged_file_is_named_and_kept(tmp_path, file, cause):
    Workspace(tmp_path).database.engine.dispose()
    (tmp_path / file).write_text("scrambled" * 100)
    with pytest.raises(Unavailable, match=f"{file}.*{cause}"):
        Workspace(tmp_path)
    assert (tmp_path / file).read_text() == "scrambled" * 100


def test_postgresql_says_when_its_disk_is_full(tmp_path, postgres):
    database = Workspace(tmp_path, postgres.create()).database
    with pytest.raises(DiskFull, match="the database"), database.writing() as session:
        session.exec(text("DO $$ BEGIN RAISE disk_full; END $$"))


def test_the_secrets_last_and_are_the_owners_alone(tmp_path, new_database):
    folder, url = tmp_path / "odd %s ?name", new_database()
    first = Workspace(folder, url).secrets
    assert Workspace(folder, url).secrets == first != Workspace(tmp_path / "b").secrets
    assert stat.S_IMODE((folder / "secrets.json").stat().st_mode) == 0o600


def test_migrations_that_start_together_run_once(tmp_path, new_database):
    url = new_database()
    with Database(tmp_path, url).altering() as connection:
        schema.migrate(connection, "0001")

    def upgrade(_):
        with Database(tmp_path, url).altering() as connection:
            schema.migrate(connection)

    with ThreadPoolExecutor(4) as threads:
        list(threads.map(upgrade, range(4)))
    assert [one.name for one in members.members(Workspace(tmp_path, url))] == ["Owner"]


def test_nul_is_no_error_and_times_keep_their_meaning(tmp_path, new_database):
    workspace, before = Workspace(tmp_path, new_database()), now()
    with pytest.raises(NotFound):
        models.find(workspace, "a\0b")
    stored = members.member(workspace, members.issue(workspace, "a\0b").id)
    assert stored.name[::2] == "ab"
    assert before <= stored.created <= now()


def test_a_workspace_opens_with_its_own_database_and_no_other(tmp_path, postgres):
    own, other = postgres.create(), postgres.create()
    members.issue(Workspace(tmp_path / "own", own), "Ada")
    Workspace(tmp_path / "other", other)
    Workspace(tmp_path / "sqlite")
    for folder, url, cause in [
        ("own", None, "If it uses PostgreSQL, set YOURSPROTOP_DATABASE_URL"),
        ("own", other, "belongs to another workspace"),
        ("own", postgres.create(), "is empty"),
        ("new", own, "belongs to another workspace"),
        ("sqlite", postgres.create(), "keeps its data in SQLite"),
    ] * 2:  # a refusal leaves nothing that would let the second try through
        with pytest.raises(Conflict, match=cause) as refusal:
            Workspace(tmp_path / folder, url)
        assert postgres.password not in str(refusal.value)
    assert len(members.members(Workspace(tmp_path / "own", own))) == 2


def test_another_workspaces_sqlite_file_is_refused(tmp_path):
    for name in "ab":
        Workspace(tmp_path / name).database.engine.dispose()
    shutil.copy(tmp_path / "a" / "yoursprotop.db", tmp_path / "b")
    with pytest.raises(Conflict, match="another workspace"):
        Workspace(tmp_path / "b")


def test_a_url_that_does_not_work_names_the_cause_and_no_password(tmp_path, postgres):
    good = postgres.url("postgres")
    for url, kind, cause in [
        (postgres.url("absent"), Unavailable, '"absent" does not exist'),
        (good.replace("@", "x@"), Unavailable, "password authentication failed"),
        (good.replace("lab:", "lab:a@"), BadInput, "%40"),
        (good.replace("postgresql", "mysql"), BadInput, "must look like"),
        (good.replace("://", " "), BadInput, "must look like"),
    ]:
        with pytest.raises(UserError, match=cause) as refusal:
            Workspace(tmp_path, url)
        assert isinstance(refusal.value, kind)
        assert postgres.password not in str(refusal.value)


def test_one_server_has_the_database_even_after_an_outage(tmp_path, postgres, monkeypatch):
    url = postgres.create()
    first, second = Workspace(tmp_path, url), Workspace(tmp_path, url)
    locked, taken_again = on_postgres._locked, threading.Event()

    def noticed(engine):
        connection = locked(engine)
        taken_again.set()
        return connection

    with first.database.serving(pytest.fail):
        monkeypatch.setattr(on_postgres, "_locked", noticed)
        postgres.stop()
        try:
            with pytest.raises(Unavailable, match="does not answer"):
                members.members(first)
            with pytest.raises(Unavailable, match=f"127.0.0.1:{postgres.port}.*refused"):
                Workspace(tmp_path, url)
        finally:
            postgres.start()
        assert members.members(first)
        assert taken_again.wait(60)
        with pytest.raises(Conflict, match="Another server"), second.database.serving(pytest.fail):
            pass
    with second.database.serving(pytest.fail):
        pass
