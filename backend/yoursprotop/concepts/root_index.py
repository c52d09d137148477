"""The root softmax over a set of photos, kept sparse, and updated without a dense pass."""

import math
from dataclasses import dataclass, replace
from pathlib import Path

import torch
from torch import Tensor

from yoursprotop.concepts.postings import Postings
from yoursprotop.files import Document
from yoursprotop.net.device import best_device
from yoursprotop.net.features import CHUNK_PATCHES, chunks
from yoursprotop.net.head import PRESENCE_CUTOFF, Siblings, Softmax
from yoursprotop.net.tensors import load_tensors, save_tensors

# A denominator that shrinks below this share has lost its digits to cancellation.
SAFE_SHARE = 0.5


@dataclass(frozen=True, eq=False)
class RootIndex:
    log_totals: Tensor  # each patch's log-sum-exp
    ceilings: Tensor  # each patch's largest activation that is too weak to be listed, or more
    kernels: Tensor  # the listed entries: kernel id, patch and activation
    patches: Tensor
    activations: Tensor

    def by_kernel(self) -> "RootIndex":
        """In this order postings are slices, so all processes share a saved index's memory."""
        kernels = self.kernels.numpy()
        if (kernels[:-1] <= kernels[1:]).all():
            return self
        # NumPy's stable sort merges runs, and an edit leaves nearly all entries in one.
        order = torch.from_numpy(kernels.argsort(stable=True))
        return replace(
            self,
            kernels=self.kernels.index_select(0, order),
            patches=self.patches.index_select(0, order),
            activations=self.activations.index_select(0, order),
        )

    def postings(self, ids: tuple[int, ...], cells: int) -> dict[int, Postings]:
        ordered = self.by_kernel()
        counts = ordered.kernels.bincount(minlength=max(ids) + 1).tolist()
        patches, activations = ordered.patches.split(counts), ordered.activations.split(counts)
        return {kernel: Postings(patches[kernel], activations[kernel], cells) for kernel in ids}

    def save(self, path: Path) -> None:
        save_tensors(path, Document(), vars(self))

    @staticmethod
    def load(path: Path) -> "RootIndex":
        return RootIndex(**load_tensors(path, Document)[1])


def index_root(root: Softmax, features: Tensor) -> RootIndex:
    """One dense pass over (photos, cells, width) features."""
    flat = features.flatten(0, 1)
    return _dense(root, flat, torch.arange(len(flat)))


def with_siblings(index: RootIndex, root: Softmax, growth: Siblings, features: Tensor) -> RootIndex:
    """The index once `growth` has replaced a kernel of `root`.

    One pass with the old kernel and the new ones gives each patch's new denominator. Listed
    entries are rescaled by it. Only where an unlisted one could rise past the cut-off, or the
    subtraction is ill-conditioned, does a patch meet every kernel again.
    """
    changing = root.only(growth.parent).joined(growth.children)
    logits = torch.empty(*features.shape[:2], len(changing.ids))
    for start, chunk in chunks(features, best_device()):
        logits[start : start + len(chunk)] = changing.logits(chunk)
    shares = logits.flatten(0, 1).sub_(index.log_totals[:, None]).exp_()
    ratio = 1 - shares[:, 0] + shares[:, 1:].sum(dim=1)
    stale = ~ratio.isfinite() | (ratio < SAFE_SHARE) | (index.ceilings >= PRESENCE_CUTOFF * ratio)

    # Old entries that stay, and the new kernels' entries wherever they matter.
    new = shares[:, 1:].div_(ratio[:, None])
    weak = new < PRESENCE_CUTOFF
    ceilings = torch.maximum(index.ceilings / ratio, (new * weak).amax(dim=1))
    patches, children = (~weak & ~stale[:, None]).nonzero().T
    rescaled = index.activations / ratio.index_select(0, index.patches)
    others = (index.kernels != growth.parent) & ~stale.index_select(0, index.patches)
    sunk = others & (rescaled < PRESENCE_CUTOFF)
    ceilings.scatter_reduce_(0, index.patches[sunk], rescaled[sunk], "amax")
    kept = (others & ~sunk).nonzero().flatten()

    again = stale.nonzero().flatten()
    redone = _dense(
        root.without(growth.parent).joined(growth.children), features.flatten(0, 1), again
    )
    child_ids = torch.tensor(growth.children.ids, dtype=torch.int32)
    return RootIndex(
        log_totals=ratio.log_().add_(index.log_totals).index_put_((again,), redone.log_totals),
        ceilings=ceilings.index_put_((again,), redone.ceilings),
        kernels=torch.cat([index.kernels[kept], child_ids[children], redone.kernels]),
        patches=torch.cat([index.patches[kept], patches, redone.patches]),
        activations=torch.cat([rescaled[kept], new[patches, children], redone.activations]),
    )


def _dense(root: Softmax, flat: Tensor, patches: Tensor) -> RootIndex:
    device = best_device()
    ids = torch.tensor(root.ids, dtype=torch.int32)
    parts = []
    for some in patches.split(CHUNK_PATCHES):
        logits = root.logits(flat.index_select(0, some).to(device))
        log_totals = logits.logsumexp(dim=1)
        logits -= log_totals[:, None]
        rows, columns = (logits >= math.log(PRESENCE_CUTOFF)).nonzero().T
        activations = logits[rows, columns].exp()
        logits[rows, columns] = -math.inf
        ceilings = logits.amax(dim=1).exp()
        parts.append((log_totals, ceilings, ids[columns.cpu()], some[rows.cpu()], activations))
    return RootIndex(*(torch.cat(column).cpu() for column in zip(*parts, strict=True)))
