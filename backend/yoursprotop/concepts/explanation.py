"""A prediction as a score sheet: which prototypes show where, and what each adds."""

import math
from collections.abc import Sequence

from torch import Tensor

from yoursprotop.net.geometry import patch_box
from yoursprotop.net.head import Head, presence
from yoursprotop.schemas.predictions import Evidence, Prediction, ScoreSheet


def predict(head: Head, classes: Sequence[str], features: Tensor) -> Prediction:
    """From one photo's (cells, width) features."""
    activations = head.activations(features).cpu()
    pooled, cells = presence(activations), activations.argmax(dim=0)
    grid = math.isqrt(len(features))

    def sheet(label: int) -> ScoreSheet:
        adding = (pooled * head.weights[:, label]).nonzero().flatten().tolist()
        evidence = [
            Evidence(
                prototype=prototype,
                name=head.names.get(prototype),
                box=patch_box(int(cells[prototype]), grid),
                activation=float(pooled[prototype]),
                weight=float(head.weights[prototype, label]),
                contribution=float(pooled[prototype]) * float(head.weights[prototype, label]),
            )
            for prototype in adding
        ]
        evidence.sort(key=lambda item: -item.contribution)
        bias = float(head.base_scores[label])
        score = bias + sum(item.contribution for item in evidence)
        if score <= 0:
            return ScoreSheet(label=None, score=0, bias=0, evidence=[])
        return ScoreSheet(label=classes[label], score=score, bias=bias, evidence=evidence)

    ranked = (pooled @ head.weights + head.base_scores).argsort(descending=True, stable=True)
    best, second = (sheet(label) for label in ranked[:2].tolist())
    return Prediction(**dict(best), runner_up=second if second.label else None)
