"""A real workspace around made-up features, as large as one likes and cheap to build.

The kernels read only the first dimensions of a patch. Those repeat from block to block of photos,
and so does the index, while the other dimensions make each photo different.
"""

import hashlib
from collections.abc import Iterator
from functools import partial

import torch
from PIL import Image
from torch import Tensor
from torch.nn import functional

from yoursprotop.concepts.root_index import RootIndex, index_root
from yoursprotop.data.catalog import Catalog, Entry
from yoursprotop.data.collection import Split
from yoursprotop.data.display import jpeg
from yoursprotop.data.folder import ModelFolder
from yoursprotop.net.backbone import Backbone
from yoursprotop.net.features import write_features
from yoursprotop.net.formats import save_backbone, save_head
from yoursprotop.net.head import Head
from yoursprotop.service import local
from yoursprotop.settings import DEFAULT_BACKBONE
from yoursprotop.store.workspace import Workspace

CLASSES, PARTS, SINKS = 200, 10, 32
PROTOTYPES = CLASSES * PARTS
BLOCK = 2000  # photos; the test split is one block
SEEN = 256  # dimensions
# These give a photo about as many postings as a quick fit on CUB does: 470, of which 75 vote.
OWN_PATCHES, STRAY_PATCHES = 70, 10
STRONG, WEAK, CONSTANT = (7.5, 13.0), (6.0, 12.0), 9.6  # logits
NOISE = 0.6
TWIN_EVERY = 20  # prototypes, so that there are duplicates
MISLABELLED_EVERY = 10  # test photos, so that there are mistakes
LOOKS, TEXTURES = 2, 2**14
PICTURE = (500, 375)


def build(workspace: Workspace, name: str, photos: int) -> None:
    local.build(workspace, name, "Synthetic features", partial(_fill, photos=photos))
    local.open_version(workspace, name).warm()


def _fill(folder: ModelFolder, photos: int) -> None:
    torch.manual_seed(0)
    backbone = Backbone.pretrained(DEFAULT_BACKBONE)
    cells, width = backbone.spec.grid**2, backbone.spec.width
    directions = functional.normalize(torch.randn(PROTOTYPES + SINKS, SEEN), dim=1)
    directions[1:PROTOTYPES:TWIN_EVERY] = directions[:PROTOTYPES:TWIN_EVERY]
    head = _head(directions, width)
    block = torch.stack([_photo(directions, row % CLASSES, cells, width) for row in range(BLOCK)])
    known = index_root(head.root, block)
    sizes: dict[Split, int] = {"train": photos, "val": 0, "test": BLOCK}
    for split, size in sizes.items():
        if size:
            write_features(folder.features(split), (size, cells, width), _varied(block, size))
            _repeated(known, size * cells).save(folder.index(split, cropped=False))
    catalog = Catalog(
        layout="synthetic",
        classes=tuple(f"Class {label:03}" for label in range(CLASSES)),
        photos={
            split: tuple(_entry(split, row) for row in range(size)) for split, size in sizes.items()
        },
        skipped=(),
        scored_on_crops=False,
        seed=0,
    )
    _share_one_picture(folder, catalog)
    save_backbone(folder.backbone, backbone)
    save_head(folder.head, head)
    catalog.save(folder.catalog)


def _head(directions: Tensor, width: int) -> Head:
    kernels = functional.pad(directions, (0, width - SEEN, 0, 1))
    biases = functional.pad(torch.zeros(len(directions)), (0, 1), value=CONSTANT)
    votes = functional.one_hot(torch.arange(PROTOTYPES) // PARTS) * (
        0.7 + torch.rand(PROTOTYPES, 1)
    )
    return Head.flat(kernels, biases, functional.pad(votes, (0, 0, 0, SINKS + 1)))


def _photo(directions: Tensor, label: int, cells: int, width: int) -> Tensor:
    """Its class's parts, a few of other classes', and a background that two sinks share."""
    own = label * PARTS + torch.randint(PARTS, (OWN_PATCHES,))
    parts = torch.cat([own, torch.randint(PROTOTYPES, (STRAY_PATCHES,))])
    first, second = PROTOTYPES + torch.randint(SINKS, (2, cells - len(parts)))
    seen = directions[torch.cat([parts, first])] * torch.empty(cells, 1).uniform_(*STRONG)
    seen[len(parts) :] += directions[second] * torch.empty(len(second), 1).uniform_(*WEAK)
    seen += NOISE * torch.randn(seen.shape)
    return functional.pad(seen[torch.randperm(cells)], (0, width - SEEN)).half()


def _varied(block: Tensor, photos: int) -> Iterator[Tensor]:
    """Each photo takes one of a few looks, which gives the detector something to find."""
    cells, unseen = block.shape[1], block.shape[2] - SEEN
    looks = NOISE * (torch.randn(LOOKS, 1, unseen) + torch.randn(TEXTURES, unseen))
    textures = looks.half()
    for row, look in enumerate(torch.randint(LOOKS, (photos,)).tolist()):
        rest = textures[look].index_select(0, torch.randint(TEXTURES, (cells,)))
        yield torch.cat([block[row % BLOCK, :, :SEEN], rest], dim=1)


def _repeated(block: RootIndex, patches: int) -> RootIndex:
    starts = torch.arange(0, patches, len(block.log_totals))
    places = (starts[:, None] + block.patches).flatten()
    inside = places < patches
    return RootIndex(
        log_totals=block.log_totals.repeat(len(starts))[:patches],
        ceilings=block.ceilings.repeat(len(starts))[:patches],
        kernels=block.kernels.repeat(len(starts))[inside],
        patches=places[inside],
        activations=block.activations.repeat(len(starts))[inside],
    ).by_kernel()


def _entry(split: Split, row: int) -> Entry:
    label = (row + (split == "test" and row % MISLABELLED_EVERY == 0)) % CLASSES
    name = f"{split}/Class {label:03}/{row}.jpg"
    return Entry(name=name, label=label, digest=hashlib.sha256(name.encode()).hexdigest()[:32])


def _share_one_picture(folder: ModelFolder, catalog: Catalog) -> None:
    """Under each photo's own name, so that no cache gains by it."""
    blotches = torch.randint(256, (PICTURE[1] // 8, PICTURE[0] // 8, 3), dtype=torch.uint8)
    picture = jpeg(Image.fromarray(blotches.numpy()).resize(PICTURE))
    first, *others = (entry for some in catalog.photos.values() for entry in some)
    folder.photos.mkdir(exist_ok=True)
    folder.photo(first.digest).write_bytes(picture)
    for entry in others:
        folder.photo(entry.digest).unlink(missing_ok=True)
        folder.photo(entry.digest).symlink_to(folder.photo(first.digest).name)
