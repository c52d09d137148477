"""The quick fit: a PIP-Net head on frozen features, whose prototypes are each class's parts."""

from dataclasses import dataclass, field, replace

import torch
from torch import Tensor
from torch.nn import functional

from yoursprotop.net.device import best_device
from yoursprotop.net.head import Head, Softmax, made_by, retired_by
from yoursprotop.progress import Report, quietly
from yoursprotop.training.foreground import find_foreground
from yoursprotop.training.kernels import FirstKernels, class_looks, part_kernels, sink_kernels
from yoursprotop.training.parts import Parts, PartSearch, find_parts
from yoursprotop.training.tuning import Tuning, tune

SAMPLE_PHOTOS = 128


@dataclass(frozen=True)
class QuickFit:
    parts: PartSearch = field(default_factory=PartSearch)
    kernels: FirstKernels = field(default_factory=FirstKernels)
    tuning: Tuning = field(default_factory=Tuning)
    seed: int = 0


def fit_head(
    features: Tensor, labels: Tensor, classes: int, settings: QuickFit, report: Report = quietly
) -> Head:
    """Fit kernels and class weights to (photos, cells, width) training features."""
    fit = _Fit(features, labels, classes, settings, report)
    parts, own, votes = fit.parts_of(range(classes), first_id=0)
    kernels, biases = sink_kernels(fit.sample, fit.foreground, parts, settings.kernels, fit.seed)
    ids = tuple(range(len(own.ids), len(own.ids) + len(kernels)))
    root, votes = fit.tuned(own.joined(Softmax(ids, kernels, biases)), votes, parts)
    return Head(root, functional.pad(votes, (0, 0, 0, len(ids))))


def with_parts_of_new_classes(
    head: Head, features: Tensor, labels: Tensor, classes: int, settings: QuickFit
) -> Head:
    """Add prototypes for the classes that `head` lacks. Its own kernels and weights stay."""
    fit, known = _Fit(features, labels, classes, settings, quietly), head.weights.shape[1]
    head = head.widened(classes)
    parts, own, votes = fit.parts_of(range(known, classes), first_id=len(head.weights))
    root = own.joined(head.root.to(own.kernels.device))
    root, tuned = fit.tuned(root, torch.cat([votes, _root_votes(head)]), parts)
    return replace(head, root=root, weights=torch.cat([head.weights, tuned[: len(votes)]]))


class _Fit:
    def __init__(
        self, features: Tensor, labels: Tensor, classes: int, settings: QuickFit, report: Report
    ) -> None:
        report("Finding parts", 0, 1)
        self._features, self._labels, self._classes = features, labels, classes
        self._settings, self._report = settings, report
        self.seed = torch.Generator().manual_seed(settings.seed)
        self._shuffled = torch.randperm(len(features), generator=self.seed)
        self.sample = self._photos(self._shuffled[:SAMPLE_PHOTOS])
        self.foreground = find_foreground(self.sample)

    def parts_of(self, classes: range, first_id: int) -> tuple[Parts, Softmax, Tensor]:
        """With their first kernels, and votes for their own classes."""
        search, first = self._settings.parts, self._settings.kernels

        def photos_of(label: int) -> Tensor:
            own = self._shuffled[self._labels[self._shuffled] == label]
            return self._photos(own[: search.photos])

        parts = find_parts(photos_of, classes, self.foreground, search, self.seed)
        looks = class_looks(
            self._features, self._labels, self._classes, self.foreground, first.class_ridge
        )
        ids = tuple(range(first_id, first_id + len(parts.means)))
        votes = functional.one_hot(parts.owners, self._classes).float()
        return parts, Softmax(ids, *part_kernels(parts, looks, first)), votes

    def tuned(self, root: Softmax, votes: Tensor, parts: Parts) -> tuple[Softmax, Tensor]:
        examples = self._features, self._labels
        return tune(root, votes, parts, examples, self._settings.tuning, self.seed, self._report)

    def _photos(self, rows: Tensor) -> Tensor:
        return self._features.index_select(0, rows).to(best_device()).float()


def _root_votes(head: Head) -> Tensor:
    """Each root kernel's class weights, or the largest of the prototypes made from it."""
    votes = head.weights.clone()
    for branch in reversed(head.branches):
        votes[list(retired_by(branch))] = votes[list(made_by(branch))].amax(dim=0)
    return votes[list(head.root.ids)]
