"""Which patch to label next."""

import torch
from torch.nn.functional import normalize

from yoursprotop.concepts.index import Index
from yoursprotop.concepts.splitting import Split
from yoursprotop.labels import Labels

CANDIDATES = 200


def most_helpful(index: Index, prototype: int, labels: Labels, trial: Split | None) -> int | None:
    """The strong, unlabelled patch that the labels so far say least about."""
    peaks = index.of(prototype).peaks.at(slice(CANDIDATES + len(labels)))
    labelled = torch.tensor(list(labels), dtype=torch.long)
    free = peaks.at(~torch.isin(peaks.patches, labelled))
    if not len(free):
        return None
    features = index.features_at(free.patches)
    if trial:
        children = trial.index.head.activations(features)[:, list(trial.into.values())]
        first, second = normalize(children, p=1, dim=1).topk(2).values.T
        doubt = 1 - (first - second)
    elif labels:
        # With no split to be unsure of yet, the patch least like any labelled one shows most.
        likeness = normalize(features) @ normalize(index.features_at(labelled)).T
        doubt = 1 - likeness.amax(dim=1)
    else:
        doubt = torch.ones(len(free))
    return int(free.patches[(doubt * free.activations).argmax()])
