"""What a person sees while labelling one prototype."""

import torch

from yoursprotop.concepts.advice import most_helpful
from yoursprotop.concepts.splitting import SplitSettings, require_own_patches, split
from yoursprotop.engine.browsing import described, votes
from yoursprotop.engine.snapshot import Snapshot
from yoursprotop.labels import Labels, obstacle
from yoursprotop.schemas.changes import SplitOptions
from yoursprotop.schemas.prototypes import ConceptPreview, Preview, Worksheet


def worksheet(at: Snapshot, prototype: int, labels: Labels) -> Worksheet:
    require_own_patches(at.index, prototype, labels)
    postings = at.index.of(prototype)
    beyond = sorted(set(labels) - set(postings.gallery.patches.tolist()))
    others = postings.at(torch.isin(postings.patches, torch.tensor(beyond, dtype=torch.long)))
    others = others.at(others.activations.argsort(descending=True, stable=True))
    return Worksheet(
        patches=described(at, postings.gallery) + described(at, others),
        suggested=at.findings[prototype].labels if prototype in at.findings else {},
    )


def preview(at: Snapshot, prototype: int, labels: Labels, options: SplitOptions) -> Preview:
    """The galleries that this very split would give. Nothing is saved."""
    reason = obstacle(labels)
    settings = SplitSettings(options.method, options.seed)
    trial = None if reason else split(at.index, prototype, labels, settings)
    concepts = (
        [
            ConceptPreview(
                label=label,
                photos=len(trial.index.postings[child].peaks),
                classes=votes(trial.index.head, at.classes, child),
                patches=described(at, trial.index.postings[child].gallery),
            )
            for label, child in trial.into.items()
        ]
        if trial
        else []
    )
    postings, helpful = at.index.of(prototype), most_helpful(at.index, prototype, labels, trial)
    offered = (
        None if helpful is None else described(at, postings.at(postings.patches == helpful))[0]
    )
    return Preview(obstacle=reason, concepts=concepts, most_helpful=offered)
