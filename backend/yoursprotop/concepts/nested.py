"""The nested split: children under the prototype, which leaves all others as they were."""

from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional

from yoursprotop.net.head import Softmax


@dataclass(frozen=True)
class NestedSplit:
    ridge: float = 0.01  # as a share of a feature's squared length
    sharpness: float = 8.0  # the logit by which a labelled patch's own child leads


def fit_gate(concepts: list[Tensor], ids: tuple[int, ...], settings: NestedSplit) -> Softmax:
    """Ridge regression from each concept's (patches, width) features to its own child."""
    features = torch.cat(concepts).double()
    sizes = torch.tensor([len(concept) for concept in concepts])
    targets = functional.one_hot(torch.repeat_interleave(sizes)).to(features) - 1 / len(concepts)
    # Centring on the mean of means keeps a concept with more labels from taking more patches.
    centre = torch.stack([concept.mean(dim=0) for concept in concepts]).mean(dim=0).double()
    centred = features - centre
    gram = centred @ centred.T + settings.ridge * features.shape[1] * torch.eye(len(features)).to(
        features
    )
    kernels = settings.sharpness * torch.linalg.solve(gram, targets).T @ centred
    return Softmax(ids, kernels.float().cpu(), (-kernels @ centre).float().cpu())
