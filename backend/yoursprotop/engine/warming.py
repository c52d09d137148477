"""Pay a model's first-use costs before anyone waits on them."""

import torch

from yoursprotop.engine import browsing
from yoursprotop.engine.snapshot import Snapshot
from yoursprotop.schemas.base import Window
from yoursprotop.schemas.prototypes import Selection


def warm(at: Snapshot) -> None:
    browsing.prototypes(at, Selection("inconsistency"), Window(limit=1))
    # The first optimiser that a process makes imports a large part of torch.
    torch.optim.Adam([torch.zeros(1, requires_grad=True)])
