"""CUDA gives what the CPU gives."""

import pytest
import torch

from tests.conftest import BACKBONE
from tests.planted import MIXED, planted, true_labels
from yoursprotop.concepts.splitting import SplitSettings, split
from yoursprotop.errors import Unavailable
from yoursprotop.jobs.remote import Worker
from yoursprotop.schemas.changes import AutoSplit
from yoursprotop.service import local, versions
from yoursprotop.store.workspace import Workspace

pytestmark = [
    pytest.mark.gpu,
    pytest.mark.skipif(not torch.cuda.is_available(), reason="Needs a CUDA GPU."),
]


@pytest.fixture
def on_both(monkeypatch):
    def run(work):
        on_gpu = work("gpu")
        with monkeypatch.context() as patched:
            patched.setattr(torch.cuda, "is_available", lambda: False)
            return on_gpu, work("cpu")

    return run


@pytest.mark.parametrize("method", ["nested", "paper"])
def test_an_index_and_its_split_agree(on_both, method):
    gpu, cpu = on_both(
        lambda _: split(planted(), MIXED, true_labels(), SplitSettings(method)).index
    )
    assert torch.allclose(
        gpu.head.activations(gpu.features), cpu.head.activations(cpu.features), atol=1e-2
    )
    assert torch.allclose(gpu.scores, cpu.scores, atol=0.15)  # one activation may cross the cut-off


def test_features_fits_and_predictions_agree(on_both, creatures, tmp_path):
    photo = min((creatures / "train").glob("*/*"))

    def fitted(name):
        local.fit(Workspace(tmp_path), creatures, name, BACKBONE)
        at = local.open_version(Workspace(tmp_path), name)
        at.export(tmp_path / f"{name}.safetensors")
        return (
            at.index.features.float(),
            at.metrics().accuracy,
            at.predict(photo.read_bytes()).label,
        )

    gpu, cpu = on_both(fitted)
    assert torch.cosine_similarity(gpu[0], cpu[0], dim=-1).mean() > 0.99
    assert gpu[1] == pytest.approx(cpu[1], abs=0.15)
    assert gpu[2] == cpu[2] == photo.parent.name


def test_a_full_gpu_fails_one_job_and_leaves_the_worker_usable(copy_workspace):
    workspace = Workspace(copy_workspace())
    worker = Worker(workspace.shelf, workspace.links, "node", on_gpu=False, threads=2)
    ref, change = versions.find(workspace, "owner", "creatures"), AutoSplit(count=1, method="paper")
    torch.cuda.empty_cache()
    torch.cuda.set_per_process_memory_fraction(1e-6)
    try:
        with pytest.raises(Unavailable, match="GPU ran out of memory"):
            worker.run("first", ref, "apply", (change, "first"))
    finally:
        torch.cuda.set_per_process_memory_fraction(1.0)
    assert worker.run("second", ref, "apply", (change, "second"))[0].splits
