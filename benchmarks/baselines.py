"""The plain ways of doing the same work."""

from collections.abc import Sequence
from statistics import fmean

import torch
from torch import Tensor
from torch.nn import functional

from yoursprotop.data.collection import Photo
from yoursprotop.data.pictures import open_upright
from yoursprotop.net.backbone import Backbone

PENALTIES = (1e-4, 1e-3, 1e-2, 1e-1)
FOLDS = 4


def one_by_one(backbone: Backbone, photos: Sequence[Photo]) -> None:
    """The backbone in float32, one photo at a time, decoding in line."""
    for photo in photos:
        backbone.see(open_upright(photo.path.read_bytes()))


def linear_probe(train: Tensor, labels: Tensor, test: Tensor, truth: Tensor) -> float:
    """Logistic regression on (photos, views, width) pooled features, scored on the last view.

    It learns from every view, as the head does. Its penalty is chosen on the training photos.
    """
    folds = torch.arange(len(train)) % FOLDS

    def validated(penalty: float) -> float:
        parts = ((folds != fold, folds == fold) for fold in range(FOLDS))
        return fmean(_accuracy(train[a], labels[a], train[b], labels[b], penalty) for a, b in parts)

    return _accuracy(train, labels, test, truth, max(PENALTIES, key=validated))


def _accuracy(train: Tensor, labels: Tensor, test: Tensor, truth: Tensor, penalty: float) -> float:
    examples, targets = train.flatten(0, 1), labels.repeat_interleave(train.shape[1])
    mean, spread = examples.mean(dim=0), examples.std(dim=0) + 1e-6
    layer = torch.nn.Linear(examples.shape[1], int(labels.max()) + 1)
    optimiser = torch.optim.LBFGS(layer.parameters(), max_iter=200, line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        optimiser.zero_grad()
        value = functional.cross_entropy(layer((examples - mean) / spread), targets)
        value = value + penalty * layer.weight.square().sum()
        value.backward()
        return value

    optimiser.step(loss)
    answers = layer((test[:, -1] - mean) / spread).argmax(dim=1)
    return float((answers == truth).float().mean())
