"""A small model whose truth is known: prototype 0 mixes three concepts, the others are pure."""

import torch
from torch.nn import functional

from yoursprotop.concepts.index import Index
from yoursprotop.net.head import Head

PHOTOS, CELLS, WIDTH, PROTOTYPES, CLASSES = 36, 9, 256, 8, 3
MIXED, PURE = 0, 1


def concept_of(patch):
    """Which of the mixed prototype's concepts its patch shows. It is also the photo's class."""
    return "ABC"[patch // CELLS % 3]


def planted(seed=0, temperature=20.0):
    noise = torch.Generator().manual_seed(seed)
    axes = torch.linalg.qr(torch.randn(WIDTH, WIDTH, generator=noise))[0]
    kernels, concepts = axes[:PROTOTYPES], axes[PROTOTYPES : PROTOTYPES + 3]
    labels = torch.arange(PHOTOS) % CLASSES
    features = kernels[torch.randint(1, PROTOTYPES, (PHOTOS, CELLS), generator=noise)]
    features[:, 0] = kernels[MIXED] + 1.2 * concepts[labels]
    features += 0.02 * torch.randn(features.shape, generator=noise)
    # A third of the patches lie between prototypes, so that activations spread over 0 to 1.
    features[:, 6:] = torch.rand(PHOTOS, 3, PROTOTYPES, generator=noise) @ kernels
    features = (functional.normalize(features, dim=-1) * WIDTH**0.5).half()
    weights = torch.rand(PROTOTYPES, CLASSES, generator=noise) + 0.5
    head = Head.flat(kernels * temperature / WIDTH**0.5, torch.zeros(PROTOTYPES), weights)
    return Index.build(head, features, labels)


def true_labels(concepts="AB", each=2):
    """Labels for the mixed prototype's patches in the first photos."""
    patches = [photo * CELLS for photo in range(3 * each)]
    return {patch: concept_of(patch) for patch in patches if concept_of(patch) in concepts}
