"""Figures of splits, by a simulated user's labels and by the detectors'."""

import math
import random
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import product

import torch

from benchmarks.baselines import by_two_means
from benchmarks.quality.planting import Pair, planted, pure_pairs
from benchmarks.quality.prototypes import Figures
from benchmarks.quality.truth import Truth
from yoursprotop.concepts import cliques, mismatch
from yoursprotop.concepts.detection import Finding
from yoursprotop.concepts.index import Index
from yoursprotop.concepts.splitting import SplitSettings, split
from yoursprotop.experiments.reports import mean
from yoursprotop.experiments.runs import METHODS, Stage
from yoursprotop.labels import DEFAULT_METHOD, Method
from yoursprotop.net.head import PRESENCE_CUTOFF

LABELS, TOP, MANY = 10, 10, 100
LEAST_UNLABELLED = 4
RIVALS: dict[str, Callable[[Index], list[Finding]]] = {
    "`mismatch`": lambda index: mismatch.detect(index, mismatch.Mismatch()),
    "Algorithm 1": lambda index: cliques.detect(index, cliques.Detector()).findings,
    "2-means": by_two_means,
}
Task = tuple[int, dict[int, str]]  # a prototype, and its peaks' true concepts, strongest first


def of_labels_and_detectors(stage: Stage, truth: Truth, seed: int) -> Figures:
    index, pairs = stage.index, pure_pairs(stage.index, truth, seed)
    mixed = planted(index, pairs)
    kinds = {
        "Planted": (mixed, [_planted_task(index, mixed, pair) for pair in pairs]),
        "Natural": (index, _natural_tasks(index, truth, seed)),
    }
    for kind, (where, tasks) in kinds.items():
        usable = [task for task in tasks if _can_label(task)][:TOP]
        yield f"{kind} mixtures split", len(usable)
        for slips, method in product((0, 1), reversed(METHODS)):
            shares = (_placed(where, task, method, slips, seed) for task in usable)
            yield f"{kind}: placed right by `{method}`, {slips} of 10 labels wrong", mean(shares)

    yield (
        "Share of prototypes that are mixed",
        mean(truth.is_mixed(index, p) for p in index.head.voting),
    )
    for name, detect in RIVALS.items():
        top = detect(index)[:TOP]
        yield (
            f"Mixed in the top ten of {name}",
            sum(truth.is_mixed(index, f.prototype) for f in top),
        )
        if len(pairs) == TOP:
            found = {one.prototype for one in detect(mixed)[:TOP]}
            yield f"Of ten planted, in the top ten of {name}", len(found & dict(pairs).keys())
        yield from _gained(stage, top, name, seed)
    if len(pairs) == TOP:
        spoiled, top = Stage(stage.model, mixed, test=None), RIVALS["`mismatch`"](mixed)[:TOP]
        yield from _gained(spoiled, top, "`mismatch` after planting", seed)


def of_many_splits(stage: Stage, seed: int) -> Figures:
    """The detector ranks every prototype that it can part, and again once those are used up."""
    last, anything = stage, mismatch.Mismatch(least_inconsistency=-math.inf)
    while findings := mismatch.detect(last.index, anything)[: MANY - len(last.parents)]:
        *_, last = last.split(findings, DEFAULT_METHOD, seed)
    if stage.accuracy is not None and last.accuracy is not None and len(last.parents) == MANY:
        yield "Points of accuracy lost by 100 splits", 100 * (stage.accuracy - last.accuracy)


def _gained(stage: Stage, top: list[Finding], detector: str, seed: int) -> Figures:
    if not top:
        return
    *_, last = stage.split(top, DEFAULT_METHOD, seed)
    measures = {
        "Purity": (stage.purity(last.parents)[0], last.purity(last.offspring)[0]),
        "Pattern purity": (stage.pattern_purity(last.parents), last.pattern_purity(last.offspring)),
    }
    for measure, (before, after) in measures.items():
        if before is not None and after is not None:
            yield f"{measure} gained by ten automatic splits with {detector}", after - before
    yield f"Patches in a new gallery with {detector}", last.gallery_size(last.offspring)


def _planted_task(pure: Index, mixed: Index, pair: Pair) -> Task:
    peaks = mixed.postings[pair[0]].peaks.patches
    strengths, members = pure.head.activations(pure.features_at(peaks))[:, pair].max(dim=1)
    known = strengths >= PRESENCE_CUTOFF
    concepts = ("AB"[member] for member in members[known].tolist())
    return pair[0], dict(zip(peaks[known].tolist(), concepts, strict=True))


def _natural_tasks(index: Index, truth: Truth, seed: int) -> Iterator[Task]:
    """Each prototype's two commonest regions, among the peaks that show just one."""
    for prototype in random.Random(seed).sample(index.head.voting, len(index.head.voting)):
        peaks = index.postings[prototype].peaks.patches[:MANY].tolist()
        regions = {patch: region for patch in peaks if (region := truth.clear(patch))}
        commonest = (region for region, _ in Counter(regions.values()).most_common(2))
        names = dict(zip(commonest, "AB", strict=False))
        yield prototype, {patch: names[at] for patch, at in regions.items() if at in names}


def _can_label(task: Task) -> bool:
    """Three of each among the ten, so that a slip still leaves a split, and both among the rest."""
    concepts = list(task[1].values())
    labelled, rest = Counter(concepts[:LABELS]), concepts[LABELS:]
    enough = min(labelled["A"], labelled["B"]) >= 3
    return enough and len(rest) >= LEAST_UNLABELLED and len(set(rest)) == 2


def _placed(index: Index, task: Task, method: Method, slips: int, seed: int) -> float:
    """The share of the unlabelled peaks on which the right child is the stronger."""
    prototype, concepts = task
    patches = list(concepts)
    labels = {patch: concepts[patch] for patch in patches[:LABELS]}
    for patch in random.Random(f"{seed} {prototype}").sample(patches[:LABELS], slips):
        labels[patch] = "B" if labels[patch] == "A" else "A"
    done = split(index, prototype, labels, SplitSettings(method, seed))
    rest = patches[LABELS:]
    activations = done.index.head.activations(index.features_at(torch.tensor(rest)))
    chosen = activations[:, [done.into["A"], done.into["B"]]].argmax(dim=1).tolist()
    return sum("AB"[child] == concepts[p] for child, p in zip(chosen, rest, strict=True)) / len(
        rest
    )
