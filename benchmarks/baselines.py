"""The plain ways of doing the same work."""

from collections.abc import Sequence
from statistics import fmean

import torch
from torch import Tensor
from torch.nn import functional

from yoursprotop.concepts.detection import Finding, ranked
from yoursprotop.concepts.index import Index
from yoursprotop.concepts.mismatch import gain, parts_gallery, two_means
from yoursprotop.data.collection import Photo
from yoursprotop.data.pictures import open_upright
from yoursprotop.labels import LEAST_PATCHES
from yoursprotop.net.backbone import Backbone

PENALTIES = (1e-4, 1e-3, 1e-2, 1e-1)
FOLDS = 4


def one_by_one(backbone: Backbone, photos: Sequence[Photo]) -> None:
    """The backbone in float32, one photo at a time, decoding in line."""
    for photo in photos:
        backbone.see(open_upright(photo.path.read_bytes()))


def by_two_means(index: Index) -> list[Finding]:
    """A detector: 2-means on each gallery, ranked by how much more alike that leaves its halves."""
    findings = []
    for prototype in index.head.listed:
        gallery = index.postings[prototype].gallery.patches
        if len(gallery) < 2 * LEAST_PATCHES:
            continue
        units = functional.normalize(index.features_at(gallery), dim=1)
        similarities = (units @ units.T).numpy()
        sides = two_means(similarities, len(gallery))
        if parts_gallery(sides):
            both = zip(gallery.tolist(), sides, strict=True)
            labels = {patch: "A" if side else "B" for patch, side in both}
            findings.append(Finding(prototype, gain(similarities, sides), labels))
    return ranked(findings)


def linear_probe(train: Tensor, labels: Tensor, test: Tensor, truth: Tensor) -> float:
    """Logistic regression on pooled features, with its penalty chosen on the training photos."""
    folds = torch.arange(len(train)) % FOLDS

    def validated(penalty: float) -> float:
        parts = ((folds != fold, folds == fold) for fold in range(FOLDS))
        return fmean(_accuracy(train[a], labels[a], train[b], labels[b], penalty) for a, b in parts)

    return _accuracy(train, labels, test, truth, max(PENALTIES, key=validated))


def _accuracy(train: Tensor, labels: Tensor, test: Tensor, truth: Tensor, penalty: float) -> float:
    mean, spread = train.mean(dim=0), train.std(dim=0) + 1e-6
    layer = torch.nn.Linear(train.shape[1], int(labels.max()) + 1)
    for parameter in layer.parameters():
        torch.nn.init.zeros_(parameter)
    optimiser = torch.optim.LBFGS(layer.parameters(), max_iter=200, line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        optimiser.zero_grad()
        value = functional.cross_entropy(layer((train - mean) / spread), labels)
        value = value + penalty * layer.weight.square().sum()
        value.backward()
        return value

    optimiser.step(loss)
    answers = layer((test - mean) / spread).argmax(dim=1)
    return float((answers == truth).float().mean())
