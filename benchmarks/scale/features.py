"""Time each feature through one way in."""

import subprocess
import sys
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from statistics import median
from typing import TypeVar

import psutil

import yoursprotop
from benchmarks.baselines import by_two_means
from benchmarks.report import duration, row, seconds
from benchmarks.scale.memory import Peak, gigabytes
from benchmarks.scale.subject import DEPTH, Subject
from benchmarks.scale.ways import Python, Rest, Way
from harness.server import COMMAND, Server
from yoursprotop.concepts import mismatch
from yoursprotop.schemas.changes import Change, Merge, Remove, Rename
from yoursprotop.schemas.prototypes import Selection

T = TypeVar("T")
FIRST_PAGE = Selection("inconsistency", patches=10)
REPEATS = 5
SLOW_REPEATS = 2
NESTED_TARGET = "100 ms at 6,000 photos, 300 ms at 60,000"
PAPER_TARGET = "2 s at 6,000 photos"


def through_python(subject: Subject) -> None:
    with Peak([psutil.Process()]) as peak:
        _cold(subject)
        way = Python(subject.workspace, subject.first)
        at = way.at(subject.first)
        plain = f"2-means on each gallery: {duration(seconds(partial(by_two_means, at.index)))}"
        took = duration(seconds(partial(mismatch.detect, at.index, mismatch.Mismatch())))
        row("Python: detect, with nothing saved", took, "", plain)
        _shared(way, subject)
        version = yoursprotop.Version(subject.workspace, at)
        _against_backbone("Python: a photo explained and drawn", version.explain, subject)
        photos = len(at.index.labels) + subject.test_photos
        took = duration(seconds(version.activations))
        row("Python: activations as an array", took, "", subject.dense(photos))
    row("Python: peak memory", gigabytes(peak.bytes), "", _features_size(subject))


def through_rest(subject: Subject) -> None:
    importing = _importing_torch()
    servers: list[Server] = []
    took = seconds(lambda: servers.append(Server(subject.workspace.path)))
    with servers[0] as server:
        row("`serve` until ready", duration(took), "10 s", importing)
        with Peak([psutil.Process(server.process.pid), *server.descendants()]) as peak:
            _shared(Rest(server), subject)
    row("REST: peak memory of all processes", gigabytes(peak.bytes), "", _features_size(subject))


def through_commands(subject: Subject) -> None:
    importing, first, peaks = _importing_torch(), subject.first, []

    def command(*arguments: object) -> None:
        line = [COMMAND, *map(str, arguments), "--workspace", str(subject.workspace.path)]
        process = psutil.Popen(line, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
        with Peak([process]) as peak:
            complaint = process.communicate()[1]
        if process.returncode:
            raise RuntimeError(complaint)
        peaks.append(peak.bytes)

    helping, bare = _process_seconds(COMMAND, "--help"), _process_seconds(sys.executable, "-c", "")
    row("`--help`", duration(helping), "0.3 s", f"starting Python: {duration(bare)}")
    commands: dict[str, Sequence[object]] = {
        "`detect`": ("detect", first),
        f"`detect`, {DEPTH} edits deep": ("detect", subject.deep),
        "`split --auto 1`": ("split", first, "--auto", 1),
        "`split --auto 1 --method paper`": ("split", first, "--auto", 1, "--method", "paper"),
        "`evaluate`": ("evaluate", first),
        "`explain`": ("explain", first, subject.photos[0]),
        "`export`": ("export", first, subject.scratch / "command.safetensors"),
        "`export-activations`": ("export-activations", first, subject.scratch / "table.csv"),
    }
    for name, arguments in commands.items():
        plain = f"{importing}; {subject.savetxt()}" if "activations" in name else importing
        row(f"Command: {name}", duration(seconds(partial(command, *arguments))), "", plain)
    row("Commands: peak memory", gigabytes(max(peaks)), "", _features_size(subject))


def _cold(subject: Subject) -> None:
    def opened(version: str) -> str:
        return duration(
            seconds(lambda: Python(subject.workspace, version).prototypes(version, FIRST_PAGE))
        )

    first, figure = opened(subject.first), "Python: from empty caches to a page of galleries"
    row(figure, first, "", subject.dense(len(subject.index.labels)))
    row(f"{figure}, {DEPTH} edits deep", opened(subject.deep), "as the first", first)


def _shared(way: Way, subject: Subject) -> None:
    _browsing(way, subject)
    _changing(way, subject)
    _against_backbone(f"{way.name}: a prediction", partial(way.predict, subject.first), subject)
    took = seconds(partial(way.export, subject.first, subject.scratch / "bundle.safetensors"))
    row(f"{way.name}: export", duration(took), "", subject.decoding())


def _browsing(way: Way, subject: Subject) -> None:
    training, test = subject.dense(len(subject.index.labels)), subject.dense(subject.test_photos)
    first, deep = subject.first, subject.deep

    def timed(figure: str, read: Callable[[str], object], plain: str) -> None:
        shallow = _summary(_each(read, [first] * REPEATS))
        row(f"{way.name}: {figure}", shallow, "", plain)
        deeper = _summary(_each(read, [deep] * REPEATS))
        row(f"{way.name}: {figure}, {DEPTH} edits deep", deeper, "as the first", shallow)

    def gallery(version: str) -> object:
        return way.gallery(version, (subject.tried if version == first else subject.deep_tried)[0])

    timed("a page of galleries", partial(way.prototypes, selection=FIRST_PAGE), training)
    timed("a search", partial(way.prototypes, selection=Selection(search=subject.search)), training)
    timed("a gallery", gallery, training)
    timed("duplicates", way.duplicates, training)
    timed("metrics", way.metrics, test)
    timed("classes", way.classes, test)
    timed("mistakes", way.mistakes, test)
    times = _each(partial(way.compare, deep), [first] * REPEATS)
    row(f"{way.name}: compare across {DEPTH} edits", _summary(times), "", training)


def _changing(way: Way, subject: Subject) -> None:
    plain, first, tried = subject.dense(len(subject.index.labels)), subject.first, subject.tried
    made: list[str] = []

    def change_and_look(change: Change) -> None:
        outcome = way.change(first, change)
        made.append(outcome.version)
        for new in outcome.prototypes.values():
            way.gallery(outcome.version, new)

    def timed(figure: str, changes: Iterable[Change], target: str = "") -> None:
        row(f"{way.name}: {figure}", _summary(_each(change_and_look, changes)), target, plain)

    def next_page(after: str) -> None:
        times = _each(partial(way.prototypes, selection=FIRST_PAGE), made)
        row(f"{way.name}: the first page after a `{after}` split", _summary(times), "", plain)
        made.clear()

    nested = [subject.split(one, "nested") for one in tried]
    times = _each(lambda one: way.preview(first, one.prototype, one.labels), nested)
    row(f"{way.name}: label and preview", _summary(times), "", plain)
    timed("`nested` split and its galleries", nested, NESTED_TARGET)
    next_page("nested")
    paper = (subject.split(one, "paper") for one in tried[:SLOW_REPEATS])
    timed("`paper` split and its galleries", paper, PAPER_TARGET)
    next_page("paper")
    timed("rename", (Rename(prototype=one, name="Part") for one in tried))
    timed("merge and its gallery", (Merge(prototypes=[tried[0], one]) for one in tried[1:]))
    timed("remove", (Remove(prototype=one) for one in tried[:SLOW_REPEATS]))


def _against_backbone(figure: str, work: Callable[..., object], subject: Subject) -> None:
    times, own = _each(work, subject.photos), subject.backbone_seconds()
    measured = f"{_summary(times)}: {median(times[1:]) / own:.2f}x"
    row(figure, measured, "1.2x", f"the backbone: {duration(own)}")


def _each(work: Callable[[T], object], items: Iterable[T]) -> list[float]:
    return [seconds(partial(work, item)) for item in items]


def _summary(times: Sequence[float]) -> str:
    return f"{duration(median(times[1:]))} (first {duration(times[0])})"


def _process_seconds(*line: str) -> float:
    run = partial(subprocess.run, check=True, capture_output=True)
    return median(_each(run, [line] * REPEATS))


def _importing_torch() -> str:
    took = seconds(partial(subprocess.run, [sys.executable, "-c", "import torch"], check=True))
    return f"importing torch: {duration(took)}"


def _features_size(subject: Subject) -> str:
    return f"the features: {gigabytes(subject.index.features.nbytes)}"
