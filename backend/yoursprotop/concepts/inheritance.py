"""How the prototypes of a nested split or a merge take over their forebears' class weights."""

import torch
from scipy.optimize import nnls
from torch.nn import functional

from yoursprotop.concepts.index import Index
from yoursprotop.net.edits import Edit
from yoursprotop.net.head import Branch, made_by, retired_by

RIDGE = 0.01
FLOOR = 0.05  # as a share of the forebears' largest weight for the class


def branched(index: Index, branch: Branch) -> tuple[Edit, Index]:
    """Grow the branch, with weights under which each class's own photos keep their evidence.

    A new prototype that does not show in a class's photos gets no vote for that class.
    """
    grown = index.after(Edit(branch))
    retired, made = list(retired_by(branch)), list(made_by(branch))
    votes = index.head.weights[retired]
    evidence = index.presence(retired).to_dense()
    shown = grown.presence(made).to_dense()
    ridge = RIDGE**0.5 * torch.eye(len(made))
    weights = grown.head.weights.clone()
    for label in votes.any(dim=0).nonzero().flatten().tolist():
        own = index.labels == label
        wanted = functional.pad(evidence[own] @ votes[:, label], (0, len(made)))
        fitted = torch.from_numpy(nnls(torch.cat([shown[own], ridge]), wanted)[0]).float()
        weights[made, label] = fitted * (fitted >= FLOOR * votes[:, label].max())
    return grown.reweighed(Edit(branch), weights)
