"""A worker's own behaviour, called in this process."""

import gc

import pytest
import torch

from yoursprotop.concepts import splitting
from yoursprotop.data.folder import Shelf
from yoursprotop.engine import stored
from yoursprotop.engine.operations import Operations
from yoursprotop.errors import Unavailable
from yoursprotop.jobs.remote import Worker
from yoursprotop.progress import Unwanted
from yoursprotop.schemas.changes import AutoSplit, VersionRef
from yoursprotop.service import versions
from yoursprotop.store.workspace import Workspace

TWO = AutoSplit(count=2)


@pytest.fixture
def workspace(copy_workspace):
    return Workspace(copy_workspace())


@pytest.fixture
def ref(workspace):
    return versions.find(workspace, "owner", "creatures")


@pytest.fixture
def worker(workspace):
    return Worker(workspace.shelf, workspace.links, "node", on_gpu=False, threads=2)


def test_a_job_reports_its_progress_and_stops_once_it_is_unwanted(workspace, worker, ref):
    worker.run("kept", ref, "apply", (TWO, "kept"))
    assert worker.check_in("kept", wanted=True).done == 2
    worker.check_in("dropped", wanted=False)
    with pytest.raises(Unwanted):
        worker.run("dropped", ref, "apply", (TWO, "dropped"))
    assert not workspace.shelf.model(ref.model).version("dropped").exists()


def test_running_out_of_gpu_memory_fails_one_job_and_the_next_runs(worker, ref, monkeypatch):
    def exhausted(*_):
        raise torch.OutOfMemoryError("simulated")

    with monkeypatch.context() as patched:
        patched.setattr(splitting, "fit_gate", exhausted)
        with pytest.raises(Unavailable, match="GPU ran out of memory"):
            worker.run("first", ref, "apply", (TWO, "first"))
    assert len(worker.run("second", ref, "apply", (TWO, "second"))[0].splits) == 2


def test_an_evicted_version_is_rebuilt_the_same(workspace, ref, monkeypatch):
    monkeypatch.setattr(stored, "CACHE_BYTES", 2**20)  # room for four indexes
    worker = Worker(workspace.shelf, workspace.links, "node", on_gpu=False, threads=2)
    worker.run("first", ref, "apply", (AutoSplit(count=1, method="paper"), "first"))
    first = VersionRef(ref.model, "first")
    before = worker.read(first, "suggestions", ())
    for number in range(5):
        worker.run("later", ref, "apply", (TWO, f"later{number}"))
    replayed, real = [], stored.load_edits
    monkeypatch.setattr(stored, "load_edits", lambda path: replayed.append(path.stem) or real(path))
    assert worker.read(first, "suggestions", ()) == before
    assert replayed == ["first"]


def test_a_node_that_does_not_see_the_workspace_says_so(workspace, tmp_path):
    worker = Worker(Shelf(tmp_path / "not mounted"), workspace.links, "node", False, 2)
    with pytest.raises(Unavailable, match="does not see the workspace"):
        worker.start(None)


def test_only_a_prediction_takes_more_cores_than_the_workers_share(worker, ref, monkeypatch):
    for operation in ("predict", "metrics"):
        monkeypatch.setattr(Operations, operation, lambda _: torch.get_num_threads())
    before = torch.get_num_threads()
    try:
        worker.start(None, wide=3)
        assert [worker.read(ref, one, ()) for one in ("predict", "metrics")] == [3, 2]
    finally:
        torch.set_num_threads(before)
        gc.unfreeze()
