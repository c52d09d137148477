"""From photos to a split prototype: python -m benchmarks.main_job PHOTOS"""

import subprocess
import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import median

import typer

import yoursprotop
from benchmarks import baselines
from benchmarks.report import heading, milliseconds, row, seconds
from harness.server import COMMAND, Server
from yoursprotop.concepts.index import Index
from yoursprotop.data.collection import Collection
from yoursprotop.data.folder import ModelFolder
from yoursprotop.data.layouts import read_collection
from yoursprotop.engine.operations import Operations
from yoursprotop.labels import Method
from yoursprotop.net.backbone import Backbone
from yoursprotop.progress import quietly
from yoursprotop.service import local
from yoursprotop.settings import DEFAULT_BACKBONE
from yoursprotop.store.workspace import Workspace
from yoursprotop.training.extraction import Extraction

NAME = "benchmark"
METHODS: dict[Method, str] = {"nested": "50 ms", "paper": "500 ms"}
SAMPLE_PHOTOS = 256


def main(photos: Path) -> None:
    collection = read_collection(photos)
    backbone = Backbone.pretrained(DEFAULT_BACKBONE)
    heading()
    with tempfile.TemporaryDirectory() as scratch:
        workspace = Path(scratch) / "workspace"
        took = seconds(partial(_command, workspace, "fit", str(photos), "--name", NAME))
        row("Photos to a browsable model", f"{took:.0f} s", "180 s", "the paper: 5 GPU-hours")
        at = local.open_version(Workspace(workspace), NAME)

        rerun = _extraction(collection, backbone, Path(scratch)) * len(at.index.features)
        rerun += seconds(lambda: Index.build(at.head, at.index.features, at.index.labels))
        with Server(workspace) as server:
            _splits_over_http(server, rerun)
            _predictions(server, at, collection)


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


if __name__ == "__main__":
    typer.run(main)
