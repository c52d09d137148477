import json
import stat
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.calls import MODEL, Calls
from tests.study.people import Study
from yoursprotop.errors import BadInput, Conflict
from yoursprotop.schemas.changes import Rename
from yoursprotop.service import backups, freeing, local, members, models, versions
from yoursprotop.service.studies import admission
from yoursprotop.store import rows
from yoursprotop.store.tables import OWNER, JobRow
from yoursprotop.store.workspace import Workspace


def history(workspace):
    return versions.history(workspace, OWNER, models.find(workspace, MODEL).id)


def renamed(workspace):
    at = local.open_version(workspace, MODEL)
    change = Rename(prototype=int(at.head.listed[0]), name="Ear")
    return versions.find(workspace, OWNER, local.change(workspace, at, change).version)


def test_a_backup_taken_among_splits_restores_whole_on_the_other_database(
    either_server, postgres, command, tmp_path
):
    server, owner, file = either_server, Calls(either_server.api), tmp_path / "backup.zip"
    issued, person = owner("POST", "/members", json={"name": "Ada"}), Study(server).join()
    split, backed_up = owner.split_of(), threading.Event()
    made = [owner.change(split)["version"]]

    def keep_splitting():
        while not backed_up.is_set():
            made.append(owner.change(split)["version"])

    with ThreadPoolExecutor() as threads:
        splitting = threads.submit(keep_splitting)
        done = command(
            "backup", file, "--json", workspace=server.workspace, database_url=server.database_url
        )
        backed_up.set()
        splitting.result()
    assert json.loads(done.stdout)["missing"] == [], done.stderr
    assert stat.S_IMODE(file.stat().st_mode) == 0o600

    folder, url = tmp_path / "restored", None if server.database_url else postgres.create()
    assert command("restore", file, workspace=folder, database_url=url).returncode == 0
    restored = Workspace(folder, url)
    kept = [one for one in history(restored) if one.id in made]
    assert kept and [one.id for one in kept] == made[: len(kept)]
    assert kept[0].model_dump(mode="json") == owner.get(f"/versions/{made[0]}")
    assert all(restored.shelf.model(one.model).version(one.id).exists() for one in kept)
    accuracy = local.open_version(restored, kept[-1].id).metrics().accuracy
    assert accuracy == owner.get(f"/versions/{kept[-1].id}/metrics")["accuracy"]
    assert members.holder_of(restored, issued["token"]) == issued["id"]
    assert admission.holder_of(restored, person.token) == person.id


def test_what_is_deleted_or_added_during_a_backup_leaves_it_consistent(
    restore_workspace, new_database, tmp_path, monkeypatch
):
    url = new_database()
    workspace, dump = Workspace(restore_workspace(url), url), rows.dump
    doomed = [renamed(workspace)]
    waiting = JobRow(member_id=OWNER, kind="fit", title="more", request={})
    workspace.upload(waiting.id).mkdir(parents=True)
    (workspace.upload(waiting.id) / "photos.zip").write_bytes(b"photos")
    with workspace.database.writing() as session:
        session.add(waiting)

    def meddling(connection, opened):
        if doomed:
            freeing.delete_version(workspace, OWNER, doomed.pop())
        else:
            renamed(workspace)
        dump(connection, opened)

    monkeypatch.setattr(rows, "dump", meddling)
    made = backups.back_up(workspace, tmp_path / "backup.zip")
    assert (made.versions, made.missing) == (1, [])
    backups.restore(tmp_path / "backup.zip", tmp_path / "restored")
    restored = Workspace(tmp_path / "restored")
    assert [one.kind for one in history(restored)] == ["fit"]
    assert (restored.upload(waiting.id) / "photos.zip").read_bytes() == b"photos"


def test_a_failed_backup_leaves_no_file_and_a_lost_file_is_named(
    copy_workspace, tmp_path, monkeypatch
):
    workspace = Workspace(copy_workspace())
    ref = renamed(workspace)
    workspace.shelf.model(ref.model).version(ref.version).unlink()
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(rows, "dump", lambda *_: 1 / 0)
        backups.back_up(workspace, tmp_path / "backup.zip")
    assert not list(tmp_path.iterdir())
    (missing,) = backups.back_up(workspace, tmp_path / "backup.zip").missing
    assert ref.version in missing


def test_a_restore_that_is_refused_changes_nothing(tmp_path, new_database):
    used, good, url = new_database(), tmp_path / "good.zip", new_database()
    backups.back_up(Workspace(tmp_path / "used", used), good)
    (tmp_path / "cut.zip").write_bytes(good.read_bytes()[:-40])
    (tmp_path / "flipped.zip").write_bytes(
        good.read_bytes().replace(b"picture_key", b"Picture_key")
    )
    with zipfile.ZipFile(tmp_path / "newer.zip", "w") as archive:
        archive.writestr("backup.json", '{"format": 99}')

    for name, kind, cause in [
        ("cut", BadInput, "damaged"),
        ("flipped", BadInput, "damaged"),
        ("newer", Conflict, "newer release"),
    ]:
        with pytest.raises(kind, match=cause):
            backups.restore(tmp_path / f"{name}.zip", tmp_path / "new", url)
    with pytest.raises(Conflict, match="not empty"):
        backups.restore(good, tmp_path / "used", url)
    if used:
        with pytest.raises(Conflict, match="not empty"):
            backups.restore(good, tmp_path / "new", used)
    backups.restore(good, tmp_path / "new", url)
    assert Workspace(tmp_path / "new", url).secrets == Workspace(tmp_path / "used", used).secrets
