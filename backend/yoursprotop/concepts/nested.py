"""The nested split: children under the prototype, which leaves all others as they were."""

from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional

from yoursprotop.net.head import Softmax


@dataclass(frozen=True)
class NestedSplit:
    # As shares of the labelled patches' mean squared distance from their centre.
    ridges: tuple[float, ...] = (8, 4, 2, 1, 0.5, 0.25, 0.1, 0.03, 0.01)
    sharpness: float = 16.0  # the logit by which a labelled patch's own child leads, on average
    least_lead: float = 2.0  # by which every one's should


def fit_gate(concepts: list[Tensor], ids: tuple[int, ...], settings: NestedSplit) -> Softmax:
    """Ridge regression from each concept's (patches, width) features to its own child.

    The ridge is the largest that still honours every label, so a slip moves little else.
    """
    features = torch.cat(concepts).double()
    sizes = torch.tensor([len(concept) for concept in concepts])
    own = functional.one_hot(torch.repeat_interleave(sizes)).to(features)
    # Centring on the mean of means keeps a concept with more labels from taking more patches.
    centre = torch.stack([concept.mean(dim=0) for concept in concepts]).mean(dim=0).double()
    centred = features - centre
    gram = centred @ centred.T
    spectrum, axes = torch.linalg.eigh(gram)
    ridges = torch.tensor(settings.ridges).to(gram) * gram.diagonal().mean().clamp(min=1e-9)
    targets = axes.T @ (own - 1 / len(concepts))
    duals = axes @ (targets / (spectrum + ridges[:, None])[..., None])

    logits = gram @ duals  # (ridges, patches, concepts)
    leads = (logits * own).sum(dim=2) - logits.masked_fill(own > 0, -torch.inf).amax(dim=2)
    scales = settings.sharpness / leads.abs().mean(dim=1).clamp(min=1e-6)
    honoured = (scales * leads.amin(dim=1) >= settings.least_lead).tolist()
    chosen = honoured.index(True) if any(honoured) else -1
    kernels = scales[chosen] * duals[chosen].T @ centred
    return Softmax(ids, kernels.float().cpu(), (-kernels @ centre).float().cpu())
