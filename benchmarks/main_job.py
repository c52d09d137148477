"""From photos to a split prototype: python -m benchmarks.main_job PHOTOS"""

import subprocess
import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import fmean, median, stdev

import torch
import typer

import yoursprotop
from benchmarks import baselines
from benchmarks.report import heading, milliseconds, row, seconds
from harness.server import COMMAND, Server
from yoursprotop.concepts.detection import Detector, detect
from yoursprotop.concepts.index import Index
from yoursprotop.concepts.splitting import SplitSettings, split_automatically
from yoursprotop.data.collection import Collection
from yoursprotop.data.folder import ModelFolder
from yoursprotop.data.layouts import read_collection
from yoursprotop.engine.operations import Operations
from yoursprotop.engine.scoring import accuracy, point_purities
from yoursprotop.engine.stored import TRAINING, View
from yoursprotop.labels import Method
from yoursprotop.net.backbone import Backbone
from yoursprotop.net.features import open_features
from yoursprotop.progress import quietly
from yoursprotop.schemas.changes import AutoSplit
from yoursprotop.service import local
from yoursprotop.settings import DEFAULT_BACKBONE
from yoursprotop.store.workspace import Workspace
from yoursprotop.training.extraction import Extraction
from yoursprotop.training.intake import candidates
from yoursprotop.training.quick import QuickFit, fit_head

NAME = "benchmark"
METHODS: dict[Method, str] = {"nested": "50 ms", "paper": "500 ms"}
SAMPLE_PHOTOS = 256
SEEDS = 5


def main(photos: Path) -> None:
    collection = read_collection(photos)
    backbone = Backbone.pretrained(DEFAULT_BACKBONE)
    heading()
    with tempfile.TemporaryDirectory() as scratch:
        workspace = Path(scratch) / "workspace"
        took = seconds(partial(_command, workspace, "fit", str(photos), "--name", NAME))
        row("Photos to a browsable model", f"{took:.0f} s", "180 s", "the paper: 5 GPU-hours")
        at = local.open_version(Workspace(workspace), NAME)
        took = seconds(lambda: at.detection)
        row("Detection over all prototypes", f"{took:.2f} s", "1 s")

        rerun = _extraction(collection, backbone, Path(scratch)) * len(at.index.features)
        rerun += seconds(lambda: Index.build(at.head, at.index.features, at.index.labels))
        _accuracy(at, collection, backbone, ModelFolder(Path(scratch) / "probe"))
        with Server(workspace) as server:
            _splits_over_http(server, rerun)
            _predictions(server, at, collection)
        _purity_gain(Workspace(workspace), at)
        _accuracy_lost(at)


def _command(workspace: Path, *arguments: str) -> None:
    command = [COMMAND, *arguments, "--workspace", str(workspace)]
    subprocess.run(command, check=True, capture_output=True)


def _extraction(collection: Collection, backbone: Backbone, scratch: Path) -> float:
    """Prints the rates, and returns our seconds for one whole photo."""
    some = collection.photos[:: max(1, len(collection.photos) // SAMPLE_PHOTOS)]
    sample = replace(collection, photos=some, scored_on_crops=False)
    baselines.one_by_one(backbone, some[:4])
    ours = seconds(
        lambda: Extraction(sample, backbone, ModelFolder(scratch / "sample")).everything(quietly)
    )
    plain = seconds(lambda: baselines.one_by_one(backbone, some))
    row(
        "Feature extraction, with display copies",
        f"{len(some) / ours:.1f} photos/s ({plain / ours:.1f}x)",
        "3x with bf16",
        f"fp32, one by one: {len(some) / plain:.1f} photos/s",
    )
    return ours / len(some)


def _accuracy(
    at: Operations, collection: Collection, backbone: Backbone, folder: ModelFolder
) -> None:
    found, _ = candidates(
        Extraction(collection, backbone, folder).everything(quietly), collection.classes, 0
    )
    pooled = []
    for split in ("train", "test"):
        kept = {entry.name for entry in at.model.catalog.photos[split]}
        some = [one for one in found if one.entry.name in kept]
        pooled.append(torch.stack([one.features().float().mean(dim=1) for one in some]))
        pooled.append(torch.tensor([one.entry.label for one in some]))
    metrics, probe = at.metrics(), baselines.linear_probe(*pooled)
    row("Test accuracy", f"{metrics.accuracy:.3f}", "0.85, and the probe's", f"probe: {probe:.3f}")
    row("Test accuracy on whole photos", f"{metrics.accuracy_on_whole_photos:.3f}")
    row("Prototypes per class", f"{metrics.prototypes_per_class:.1f}", "10 at most")
    if metrics.purity is not None:
        row(
            "Purity (commonest part)",
            f"{metrics.purity:.2f} ({metrics.purity_of_commonest_part:.2f})",
        )


def _splits_over_http(server: Server, rerun: float) -> None:
    listed = server.get(f"/versions/{NAME}/prototypes", order="inconsistency", limit=1000)["items"]
    flagged = [one["id"] for one in listed if one["inconsistency"]][:20]

    def split_and_look(session: str, method: Method) -> None:
        path = f"/labeling-sessions/{session}/split?wait=60"
        result = server.call("POST", path, json={"method": method})["result"]
        for new in result["prototypes"].values():
            server.get(f"/versions/{result['version']}/prototypes/{new}/patches", limit=10)

    for method, target in METHODS.items():
        times = []
        for prototype in flagged:
            asked = {"version": NAME, "prototype": prototype}
            session = server.call("POST", "/labeling-sessions", json=asked)
            labels = {"labels": session["suggested"]}
            server.call("PUT", f"/labeling-sessions/{session['id']}/labels", json=labels)
            times.append(seconds(partial(split_and_look, session["id"], method)))
        row(
            f"`{method}` split over HTTP until both galleries are served, median of {len(times)}",
            f"{milliseconds(times)} (slowest {milliseconds(times, 100)})",
            target,
            f"the split, then backbone and head again: {median(times) + rerun:.1f} s",
        )
    paths = [f"/versions/{NAME}/prototypes/{one['id']}/patches" for one in listed]
    times = [seconds(partial(server.get, path)) for path in paths]
    row("A gallery as JSON, up to 100 patches, 95th percentile", milliseconds(times, 95), "20 ms")


def _predictions(server: Server, at: Operations, collection: Collection) -> None:
    some = collection.photos[:20]
    bundle = server.workspace / "bundle.safetensors"
    at.export(bundle)
    model = yoursprotop.load(bundle)
    post = partial(server.call, "POST", f"/versions/{NAME}/predictions")
    plain = [seconds(partial(baselines.one_by_one, model.backbone, [photo])) for photo in some]
    times = {
        "REST": [seconds(partial(post, files={"photo": p.path.read_bytes()})) for p in some],
        "Python": [seconds(partial(model.predict, photo.path)) for photo in some],
        "the command line": [
            seconds(partial(_command, server.workspace, "explain", NAME, str(some[0].path)))
        ],
    }
    for way, took in times.items():
        row(
            f"A prediction through {way}",
            milliseconds(took),
            "",
            f"backbone: {milliseconds(plain)}",
        )


def _purity_gain(workspace: Workspace, at: Operations) -> None:
    for method in METHODS:
        outcome = local.change(workspace, at, AutoSplit(count=10, method=method))
        after = local.open_version(workspace, outcome.version)
        old = point_purities(at, [one.prototype for one in outcome.splits])
        new = point_purities(after, [child for one in outcome.splits for child in one.into])
        if old:
            row(
                f"Purity of the prototypes from ten automatic `{method}` splits",
                f"{fmean(purity.best_part for purity in new):.2f}",
                baseline=f"before: {fmean(purity.best_part for purity in old):.2f}",
            )


def _accuracy_lost(at: Operations) -> None:
    """Each seed fits a new head on the same features."""
    model, view = at.model, View("test", at.model.catalog.scored_on_crops)
    features, labels = open_features(model.folder.features("train")), model.labels("train")
    before: list[float] = []
    lost: dict[Method, list[float]] = {method: [] for method in METHODS}
    for seed in range(SEEDS):
        all_labels = labels.repeat(len(features) // len(labels))
        head = fit_head(features, all_labels, len(at.classes), QuickFit(seed=seed))
        train = Index.build(head, model.features(TRAINING), labels)
        test = Index.build(head, model.features(view), model.labels("test"))
        before.append(accuracy(test))
        findings = detect(train, Detector()).findings
        for method in METHODS:
            after = test
            for done in split_automatically(train, findings, 10, SplitSettings(method, seed)):
                after = after.after(done.edit)
            lost[method].append(100 * (before[-1] - accuracy(after)))
    row(f"Test accuracy, {SEEDS} seeds", f"{fmean(before):.3f} ± {stdev(before):.3f}")
    for method, points in lost.items():
        row(
            f"Accuracy lost by ten automatic `{method}` splits, {SEEDS} seeds",
            f"{fmean(points):.2f} ± {stdev(points):.2f} points",
            "0.2 at most" if method == SplitSettings().method else "",
        )


if __name__ == "__main__":
    typer.run(main)
