"""What is kept between calls equals what would be worked out anew, and stays within bounds."""

import errno
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from tests.planted import MIXED, planted, true_labels
from yoursprotop.concepts import explanation, mismatch
from yoursprotop.concepts.splitting import SplitSettings, split
from yoursprotop.engine import detecting, stored
from yoursprotop.engine.memo import once_per_index
from yoursprotop.net.edits import Edit
from yoursprotop.schemas.changes import AutoSplit, Remove
from yoursprotop.service import local
from yoursprotop.store.workspace import Workspace


@pytest.fixture
def workspace(copy_workspace):
    return Workspace(copy_workspace())


def opened(workspace, version="creatures"):
    return local.open_version(workspace, version)


def test_findings_after_any_edit_equal_a_detection_from_nothing(workspace):
    at = opened(workspace)
    removal = Remove(prototype=next(iter(at.findings)))
    for change in (removal, AutoSplit(count=1, method="paper"), AutoSplit(count=2)):
        at = opened(workspace, local.change(workspace, at, change).version)
        anew = replace(at.index, features=at.index.features.clone())
        assert list(at.findings.values()) == mismatch.detect(anew, mismatch.Mismatch()) != []


def test_saved_findings_serve_until_the_detectors_settings_change(workspace, monkeypatch):
    first = opened(workspace).findings
    monkeypatch.setattr(mismatch, "detect", lambda *_: [])
    assert opened(workspace).findings == first != {}
    monkeypatch.setattr(detecting, "SETTINGS", mismatch.Mismatch(tried=30))
    assert opened(workspace).findings == {}


def test_findings_are_served_when_they_cannot_be_saved(workspace, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "simulated")

    (saved,) = workspace.path.glob("models/*/findings.json")
    saved.unlink()
    monkeypatch.setattr(detecting.SavedFindings, "save", full)
    assert opened(workspace).findings


def test_a_prediction_from_the_index_equals_the_dense_one():
    index = split(planted(), MIXED, true_labels(), SplitSettings()).index

    def flat(prediction):
        sheets = (prediction, prediction.runner_up)
        shown = [item for sheet in sheets for item in sheet.evidence]
        exact = [sheet.label for sheet in sheets], [(one.prototype, one.box) for one in shown]
        return exact, [prediction.score, *(one.contribution for one in shown)]

    for photo, features in enumerate(index.features):
        exact, numbers = flat(explanation.predict(index.head, "ABC", features))
        indexed = flat(explanation.predict_indexed(index, "ABC", photo))
        assert indexed == (exact, pytest.approx(numbers, abs=1e-4))


def test_a_paper_splits_root_counts_while_only_its_descendants_hold_it(monkeypatch):
    first, cache = planted(), stored.IndexCache()
    root_bytes = sum(tensor.nbytes for tensor in vars(first.root).values())
    monkeypatch.setattr(stored, "LIGHT_INDEX_BYTES", 0)
    monkeypatch.setattr(stored, "CACHE_BYTES", int(5.5 * root_bytes))
    for number in range(10):
        cache.put(number, replace(first, root=replace(first.root)).after(Edit()), first)
    assert [number for number in range(10) if cache.get(number)] == [5, 6, 7, 8, 9]
    for number in range(10, 20):
        cache.put(number, cache.get(9).after(Edit()), first)
    assert all(map(cache.get, range(6, 20)))


def test_callers_who_ask_at_once_share_one_answer():
    index, both_inside = planted(), threading.Barrier(2, timeout=0.2)

    @once_per_index
    def slow(_):
        with pytest.raises(threading.BrokenBarrierError):
            both_inside.wait()
        return object()

    with ThreadPoolExecutor(2) as callers:
        one, other = callers.map(slow, [index, index])
    assert one is other
