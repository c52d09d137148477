"""On a real file system that is small enough to fill."""

import gc
import shutil
import subprocess
import time
from contextlib import contextmanager, suppress

import pytest

from harness.server import Server, running_as
from tests.calls import MODEL, Calls, problem, zipped
from tests.conftest import BACKBONE
from tests.study.people import Study
from yoursprotop.schemas.base import Window
from yoursprotop.schemas.changes import Split
from yoursprotop.schemas.prototypes import Selection
from yoursprotop.service import backups, local, members, models
from yoursprotop.store.space import DiskFull
from yoursprotop.store.workspace import Workspace

MB = 10**6


@pytest.fixture(scope="module")
def disk(tmp_path_factory):
    folder = tmp_path_factory.mktemp("disk")
    mount = ["mount", "-t", "tmpfs", "-o", "size=300m", "tmpfs", folder]
    if subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("Mounting a small file system needs root on Linux.")
    yield folder
    subprocess.run(["umount", "--lazy", folder], check=True)


@pytest.fixture
def folder(disk):
    yield disk / "workspace"
    shutil.rmtree(disk / "workspace", ignore_errors=True)
    gc.collect()  # or its open files would give their room back during the next test


@contextmanager
def filled(disk, leaving=0):
    with (disk / "filler").open("wb", buffering=0) as filler:
        with suppress(OSError):
            while True:
                filler.write(bytes(2**22))
        filler.truncate(filler.tell() - leaving)
    try:
        yield
    finally:
        (disk / "filler").unlink()


def files(folder):
    """But for the database's own, and locks."""
    found = (path for path in folder.rglob("*") if path.is_file() and path.suffix != ".lock")
    return {path: path.stat().st_size for path in found if ".db" not in path.name}


@pytest.fixture(scope="module")
def few_photos(creatures, tmp_path_factory):
    folder = tmp_path_factory.mktemp("few")
    for kind in sorted((creatures / "test").iterdir())[:2]:
        shutil.copytree(kind, folder / kind.name)
    return folder


def test_a_server_says_so_loses_nothing_and_goes_on(disk, folder, copy_workspace, few_photos):
    shutil.copytree(copy_workspace(), folder)
    log, options = few_photos.parent / "full.log", ("--workers", "1", "--backbone", BACKBONE)
    archive = zipped(
        {str(p.relative_to(few_photos)): p.read_bytes() for p in few_photos.glob("*/*")}
    )
    with log.open("wb") as file, Server(folder, *options, log=file) as server:
        owner, changes = Calls(server.api), f"/versions/{MODEL}/changes"
        split = owner.split_of()
        version = owner.change(split)["version"]
        before = files(folder), owner.prototypes(version, patches=3)

        with filled(disk):
            for refused in (
                server.api.post("/members", json={"name": "Ada"}),
                server.api.post(changes, json=split),
                server.api.post("/models?name=stated", content=archive),
                server.api.post("/models?name=streamed", content=iter([archive])),
                server.api.get(f"/versions/{version}/bundle"),
            ):
                assert "full" in problem(refused, 507)
            assert (files(folder), owner.prototypes(version, patches=3)) == before

        with filled(disk, leaving=5 * MB):  # enough for the photos, but not for the model
            job = owner("POST", "/models?name=large&wait=200", content=archive)
            assert (job["state"], "is full" in job["error"]) == ("failed", True)
            assert files(folder) == before[0]

        # A study's split needs no worker to be accepted, so this one is under way as room ends.
        person, (worker,) = Study(server, 1).join(), running_as("ray::Worker", server.descendants())
        worker.suspend()
        person.go("waiting")
        seen = log.stat().st_size
        with filled(disk):
            worker.resume()
            deadline = time.monotonic() + 60
            while b"is full" not in log.read_bytes()[seen:]:
                assert time.monotonic() < deadline
                time.sleep(0.05)
            assert person.step["kind"] == "waiting"
        person.go()
        assert len(person.saw("compare")) == 2

        owner.change(split)
        assert len(owner.get(f"/models/{MODEL}/versions")["items"]) == 3
        assert [one["name"] for one in owner.get("/members")["items"]] == ["Owner"]
    with Workspace(folder).database.frozen() as connection:
        assert connection.exec_driver_sql("PRAGMA integrity_check").scalar() == "ok"


def test_a_local_split_says_so_and_leaves_nothing(disk, folder, copy_workspace):
    workspace = Workspace(shutil.copytree(copy_workspace(), folder))
    at, before = local.open_version(workspace, MODEL), files(folder)
    (prototype,) = at.prototypes(Selection("importance", patches=4), Window(limit=1)).items
    labels = {patch.id: label for patch, label in zip(prototype.patches, "AABB", strict=True)}
    split = Split(prototype=prototype.id, labels=labels)
    places = set()
    for leaving in range(0, 10**5, 4096):  # first its file does not fit, and then its row
        with filled(disk, leaving):
            try:
                local.change(workspace, at, split)
                break
            except DiskFull as error:
                places.add(str(error).partition(" is full")[0].rpartition(" ")[2])
                assert files(folder) == before
    assert places == {"workspace", "database"}
    assert len(files(folder)) == len(before) + 1


def test_a_local_fit_says_so_and_is_taken_up(disk, folder, few_photos):
    workspace = Workspace(folder)
    with filled(disk, 5 * MB), pytest.raises(DiskFull, match=r"is full.*kept.*drafts"):
        local.fit(workspace, few_photos, "birds", BACKBONE)
    assert models.models(workspace) == []
    assert local.fit(workspace, few_photos, "birds", BACKBONE).photos == 8


def test_a_model_whose_row_does_not_fit_is_a_draft_again(disk, folder, copy_workspace):
    workspace, (fitted,) = Workspace(folder), (copy_workspace() / "models").iterdir()
    draft = shutil.copytree(fitted, workspace.draft("birds").path)
    workspace.shelf.path.mkdir()
    before = files(folder)
    with filled(disk), pytest.raises(DiskFull, match="database"):
        local.build(workspace, "birds", "Copied", lambda _: None)
    assert files(folder) == before
    assert local.build(workspace, "birds", "Copied", lambda _: None).photos == 96
    assert not draft.exists()


def test_a_backup_keeps_the_one_before_it_and_a_restore_leaves_nothing(disk, folder, tmp_path):
    workspace, file = Workspace(tmp_path / "own"), disk / "backup.zip"
    members.issue(workspace, "Ada")
    backups.back_up(workspace, file)
    before, earlier = files(disk), file.read_bytes()
    with filled(disk):
        with pytest.raises(DiskFull, match=r"backup\.zip is full"):
            backups.back_up(workspace, file)
        with pytest.raises(DiskFull, match="is full"):
            backups.restore(file, folder)
    assert (files(disk), file.read_bytes()) == (before, earlier)
    backups.restore(file, folder)
    assert len(members.members(Workspace(folder))) == 2


@pytest.mark.parametrize("leaving", [0, 2**12, 2**16])
def test_a_workspace_that_could_not_be_made_can_be_made_later(disk, folder, leaving):
    with filled(disk, leaving), pytest.raises(DiskFull, match="is full"):
        Workspace(folder)
    assert [one.name for one in members.members(Workspace(folder))] == ["Owner"]
