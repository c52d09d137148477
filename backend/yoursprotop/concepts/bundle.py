"""A version as one file that predicts and explains with no server or workspace."""

import io
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Literal

import torch
from PIL import Image
from safetensors import SafetensorError
from torch import Tensor, nn

from yoursprotop.concepts import explanation
from yoursprotop.concepts.drawing import draw
from yoursprotop.data.pictures import open_upright, upright
from yoursprotop.errors import BadInput
from yoursprotop.files import Document
from yoursprotop.net.backbone import Backbone, BackboneSpec
from yoursprotop.net.formats import HeadRecord, pack_head, unpack_head
from yoursprotop.net.head import Head
from yoursprotop.net.tensors import load_tensors, save_tensors, under, within
from yoursprotop.schemas.predictions import Prediction

PhotoSource = str | PathLike[str] | bytes | Image.Image


class BundleRecord(Document):
    kind: Literal["bundle"]
    classes: tuple[str, ...]
    backbone: BackboneSpec
    head: HeadRecord


@dataclass(frozen=True)
class Explanation:
    prediction: Prediction
    picture: Image.Image


class Classifier(nn.Module):
    def __init__(
        self,
        backbone: Backbone,
        head: Head,
        classes: Sequence[str],
        galleries: Mapping[int, Sequence[bytes]],
    ) -> None:
        """`galleries` holds each prototype's strongest patches as JPEG files."""
        super().__init__()
        self.backbone = backbone
        self.head = head
        self.classes = tuple(classes)
        self.galleries = galleries
        self.eval()

    def forward(self, photos: Tensor) -> Tensor:
        """(photos, 3, 224, 224) RGB in 0..1 -> (photos, classes) scores."""
        return self.head.scores(self.backbone(photos))

    def predict(self, photo: PhotoSource) -> Prediction:
        """The class of a photo, and the evidence that adds up to its score."""
        return explanation.predict(self.head, self.classes, self.backbone.see(_opened(photo)))

    def explain(self, photo: PhotoSource) -> Explanation:
        """The prediction, and a picture of each piece of evidence beside its gallery."""
        opened = _opened(photo)
        prediction = self.predict(opened)
        return Explanation(prediction, draw(opened, prediction, self.gallery))

    def gallery(self, prototype: int) -> list[Image.Image]:
        return [
            Image.open(io.BytesIO(patch), formats=["JPEG"]) for patch in self.galleries[prototype]
        ]

    def save(self, path: Path) -> None:
        head, tensors = pack_head(self.head)
        patches = {
            f"{prototype}.{rank}": torch.frombuffer(bytearray(patch), dtype=torch.uint8)
            for prototype in self.head.listed
            for rank, patch in enumerate(self.galleries[prototype])
        }
        record = BundleRecord(
            kind="bundle", classes=self.classes, backbone=self.backbone.spec, head=head
        )
        weights = under("backbone", self.backbone.state_dict()) | under("head", tensors)
        save_tensors(path, record, weights | under("patches", patches))


def is_safetensors(path: Path) -> bool:
    """By its content: eight bytes of length, then JSON. PIP-Net's own files have no suffix."""
    _require_file(path)
    with path.open("rb") as opened:
        return opened.read(9)[8:] == b"{"


def load(file: str | PathLike[str]) -> Classifier:
    """Open a bundle that `yoursprotop export` wrote."""
    path = Path(file).expanduser()
    _require_file(path)
    try:
        return _unpacked(*load_tensors(path, BundleRecord))
    except (SafetensorError, ValueError, LookupError, RuntimeError, AttributeError) as error:
        raise BadInput(f"{path} is not a YoursProtoP bundle, or it is damaged.") from error


def _require_file(path: Path) -> None:
    if not path.is_file():
        raise BadInput(f"There is no file {path}.")


def _unpacked(record: BundleRecord, tensors: Mapping[str, Tensor]) -> Classifier:
    head = unpack_head(record.head, within("head", tensors))
    # One patch through the head meets every one of its tensors.
    scores = head.scores(torch.zeros(1, record.backbone.width))
    if scores.shape != (len(record.classes),) or not scores.isfinite().all():
        raise ValueError("The head does not give a score for each class.")
    galleries: dict[int, list[bytes]] = {prototype: [] for prototype in head.listed}
    # Ranks have one digit, so each prototype's keys sort as its gallery does.
    for name, patch in sorted(within("patches", tensors).items()):
        galleries[int(name.partition(".")[0])].append(patch.numpy().tobytes())
    backbone = Backbone.restore(record.backbone, within("backbone", tensors))
    return Classifier(backbone, head, record.classes, galleries)


def _opened(photo: PhotoSource) -> Image.Image:
    if isinstance(photo, Image.Image):
        return upright(photo.copy())
    if isinstance(photo, bytes):
        return open_upright(photo)
    try:
        return open_upright(Path(photo).read_bytes())
    except OSError as error:
        raise BadInput(f"{photo} cannot be read: {error.strerror}.") from error
    except BadInput as error:
        raise BadInput(f"{photo}: {error}") from error
