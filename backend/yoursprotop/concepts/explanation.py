"""A prediction as a score sheet: which prototypes show where, and what each adds."""

import math
from collections.abc import Callable, Sequence

from torch import Tensor

from yoursprotop.concepts.index import Index
from yoursprotop.net.geometry import patch_box
from yoursprotop.net.head import Head, presence
from yoursprotop.schemas.predictions import Evidence, Prediction, ScoreSheet


def predict(head: Head, classes: Sequence[str], features: Tensor) -> Prediction:
    """From one photo's (cells, width) features."""
    activations = head.activations(features).cpu()
    pooled = presence(activations)

    def peak(prototype: int) -> tuple[float, int]:
        return float(pooled[prototype]), int(activations[:, prototype].argmax())

    scores = pooled @ head.weights + head.base_scores
    return _best_two(head, classes, scores, peak, math.isqrt(len(features)))


def predict_indexed(index: Index, classes: Sequence[str], photo: int) -> Prediction:
    """The same for one of the index's own photos, with no dense pass."""

    def peak(prototype: int) -> tuple[float, int]:
        return index.postings[prototype].peak_in(photo)

    grid = math.isqrt(index.features.shape[1])
    return _best_two(index.head, classes, index.scores[photo], peak, grid)


def _best_two(
    head: Head,
    classes: Sequence[str],
    scores: Tensor,
    peak: Callable[[int], tuple[float, int]],
    grid: int,
) -> Prediction:
    """`peak` gives a prototype's pooled activation and its cell."""

    def sheet(label: int) -> ScoreSheet:
        weights = head.weights[:, label]
        voters = weights.nonzero().flatten()
        votes = zip(voters.tolist(), weights[voters].tolist(), strict=True)
        shown = ((prototype, weight, *peak(prototype)) for prototype, weight in votes)
        evidence = [
            Evidence(
                prototype=prototype,
                name=head.names.get(prototype),
                box=patch_box(cell, grid),
                activation=activation,
                weight=weight,
                contribution=activation * weight,
            )
            for prototype, weight, activation, cell in shown
            if activation
        ]
        evidence.sort(key=lambda item: -item.contribution)
        bias = float(head.base_scores[label])
        score = bias + sum(item.contribution for item in evidence)
        if score <= 0:
            return ScoreSheet(label=None, score=0, bias=0, evidence=[])
        return ScoreSheet(label=classes[label], score=score, bias=bias, evidence=evidence)

    ranked = scores.argsort(descending=True, stable=True)
    best, second = (sheet(label) for label in ranked[:2].tolist())
    return Prediction(**dict(best), runner_up=second if second.label else None)
