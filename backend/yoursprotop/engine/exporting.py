"""A version as a stand-alone classifier."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from yoursprotop.concepts.bundle import Classifier
from yoursprotop.concepts.drawing import SHOWN_PATCHES
from yoursprotop.data.display import patch_jpeg
from yoursprotop.engine.scoring import places
from yoursprotop.engine.snapshot import Snapshot
from yoursprotop.files import as_text, publishing
from yoursprotop.schemas.predictions import Explained

# Pillow decodes outside the interpreter's lock.
_cutters = ThreadPoolExecutor(SHOWN_PATCHES, thread_name_prefix="patches")


class _Galleries(Mapping[int, list[bytes]]):
    """Cuts a prototype's patches only when they are asked for."""

    def __init__(self, at: Snapshot) -> None:
        self._at = at

    def __getitem__(self, prototype: int) -> list[bytes]:
        shown = list(places(self._at, prototype).values())[:SHOWN_PATCHES]
        photos = [self._at.model.folder.photo(entry.digest) for entry, _ in shown]
        return list(_cutters.map(patch_jpeg, photos, [box for _, box in shown]))

    def __iter__(self) -> Iterator[int]:
        return iter(self._at.head.listed)

    def __len__(self) -> int:
        return len(self._at.head.listed)


def classifier(at: Snapshot) -> Classifier:
    return Classifier(at.model.backbone, at.head, at.classes, _Galleries(at))


def explain_into(at: Snapshot, photos: Sequence[Path], folder: Path) -> list[Explained]:
    """Draw each photo's evidence into `folder`, under a name that only that picture has."""
    model, items = classifier(at), []
    for photo in photos:
        explanation = model.explain(photo)
        mark = hashlib.sha256(explanation.picture.tobytes()).hexdigest()[:8]
        picture = folder / f"{as_text(photo.stem)[:50]}-{mark}.png"
        with publishing(picture) as scratch:
            explanation.picture.save(scratch, compress_level=1)
        items.append(
            Explained(
                **dict(explanation.prediction), photo=as_text(photo), picture=as_text(picture)
            )
        )
    return items


def export(at: Snapshot, file: Path) -> None:
    classifier(at).save(file)
