"""The one pass of the backbone over the photos, saved in shards so that it can resume."""

import copy
import hashlib
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import torch
from PIL import Image
from torch import Tensor

from yoursprotop.data.collection import Box, Collection, Photo
from yoursprotop.data.display import display_copy, jpeg
from yoursprotop.data.folder import SHARD_PHOTOS, ModelFolder
from yoursprotop.data.pictures import open_upright, read_part_map
from yoursprotop.errors import BadInput, TooLarge
from yoursprotop.files import Document, Record
from yoursprotop.net.backbone import Backbone, pixels_of
from yoursprotop.net.device import best_device, has_bf16
from yoursprotop.net.geometry import INPUT_SIZE
from yoursprotop.net.tensors import load_description, save_tensors
from yoursprotop.progress import Report

BATCH_PHOTOS = {"cpu": 4, "cuda": 16}
MOST_THREADS = 16
MOST_FILE_BYTES = 2**30


class Reading(Record):
    """What came of one photo. A shard holds its features under its place, as text."""

    problem: str | None = None
    digest: str = ""
    size: tuple[int, int] = (0, 0)


class Shard(Document):
    readings: tuple[Reading, ...]


@dataclass(frozen=True)
class Extracted:
    photo: Photo
    reading: Reading
    shard: Path
    place: int


class Extraction:
    """Saves each photo's raw (views, cells, width) features and its display copy."""

    def __init__(self, collection: Collection, backbone: Backbone, folder: ModelFolder) -> None:
        self.collection = collection
        self.backbone = backbone
        self.folder = folder
        self._identity = identity(backbone)
        self._read = partial(
            _read_batch, collection=collection, backbone=_quickened(backbone), folder=folder
        )

    def everything(self, report: Report) -> list[Extracted]:
        starts = range(0, len(self.collection.photos), SHARD_PHOTOS)
        return [one for start in starts for one in self.shard(start, report)]

    def shard(self, start: int, report: Report) -> list[Extracted]:
        """The photos from `start` on, read now unless some process has saved them already."""
        photos = self.collection.photos[start : start + SHARD_PHOTOS]
        path = self.folder.shards / f"{_fingerprint(photos, self._identity)}.safetensors"
        if not _finished(path, self.folder):
            self.folder.photos.mkdir(parents=True, exist_ok=True)
            size = BATCH_PHOTOS[best_device().type]
            batches = [photos[place : place + size] for place in range(0, len(photos), size)]
            done: list[tuple[Reading, Tensor]] = []
            with _single_threaded_workers() as workers:
                for more in workers.map(self._read, batches):
                    done += more
                    report("Reading photos", start + len(done), len(self.collection.photos))
            shard = Shard(readings=tuple(reading for reading, _ in done))
            save_tensors(path, shard, {str(place): raw for place, (_, raw) in enumerate(done)})
        readings = load_description(path, Shard).readings
        return [Extracted(photos[place], got, path, place) for place, got in enumerate(readings)]


def survey(collection: Collection, folder: ModelFolder, report: Report) -> list[Reading]:
    """Each photo's reading and display copy, for a network that is yet to be trained.

    Part maps are read too, so that a damaged one ends the run before the training, not after.
    """
    folder.photos.mkdir(parents=True, exist_ok=True)
    readings: list[Reading] = []
    with _single_threaded_workers() as workers:
        for reading in workers.map(lambda p: _decode(p, collection, folder)[0], collection.photos):
            readings.append(reading)
            report("Checking photos", len(readings), len(collection.photos))
    return readings


@contextmanager
def _single_threaded_workers() -> Iterator[ThreadPoolExecutor]:
    """One thread a core, each decoding its own batch while the others run the backbone.

    A decoding thread beside torch's own would stall all of those at every barrier.
    """
    threads = torch.get_num_threads()
    workers = ThreadPoolExecutor(min(threads, MOST_THREADS), "extract", torch.set_num_threads, (1,))
    try:
        yield workers
    finally:
        workers.shutdown(cancel_futures=True)
        torch.set_num_threads(threads)


def _quickened(backbone: Backbone) -> Backbone:
    device = best_device()
    quick = copy.deepcopy(backbone).to(device)
    # A PIP-Net's softmax takes raw features, and bfloat16's rounding would change its answers.
    precision = torch.bfloat16 if backbone.spec.standardised and has_bf16(device) else torch.float32
    quick.network.to(precision, memory_format=torch.channels_last)  # type: ignore[call-overload]
    if device.type == "cpu" and precision == torch.bfloat16:
        for layer in quick.modules():
            if hasattr(layer, "fused_attn"):  # there, plain matrix products take half as long
                setattr(layer, "fused_attn", False)  # noqa: B010
    return quick


@torch.inference_mode()
def _read_batch(
    photos: Sequence[Photo], collection: Collection, backbone: Backbone, folder: ModelFolder
) -> list[tuple[Reading, Tensor]]:
    decoded = [_decode(photo, collection, folder) for photo in photos]
    pixels = [view for _, views in decoded for view in views]
    raw = torch.zeros(0)
    if pixels:
        raw = backbone.raw(torch.stack(pixels).to(backbone.centre.device) / 255).cpu()
    each = raw.split([len(views) for _, views in decoded])
    return [(reading, own.clone()) for (reading, _), own in zip(decoded, each, strict=True)]


def _decode(
    photo: Photo, collection: Collection, folder: ModelFolder
) -> tuple[Reading, list[Tensor]]:
    reading, picture = _open(photo, folder)
    if picture is None:
        return reading, []
    if photo.part_map:
        parts = read_part_map(photo.part_map, collection.part_colours, INPUT_SIZE)
        Image.fromarray(parts).save(folder.part_map(reading.digest))
    scored = collection.scored_on_crops and photo.split != "train"
    views = [picture, cropped(picture, photo.box)] if scored else [picture]
    return reading, [pixels_of(view) for view in views]


def _open(photo: Photo, folder: ModelFolder) -> tuple[Reading, Image.Image | None]:
    try:
        if photo.path.stat().st_size > MOST_FILE_BYTES:
            raise TooLarge(f"The file is larger than {MOST_FILE_BYTES // 2**30} GiB.")
        picture = open_upright(photo.path.read_bytes())
    except BadInput as error:
        return Reading(problem=str(error)), None
    except OSError as error:
        return Reading(problem=f"The file cannot be read: {error.strerror}."), None

    # Named by what it shows, a photo is known again under other tags or in another lossless format.
    shown = jpeg(display_copy(picture))
    digest = hashlib.sha256(shown).hexdigest()[:32]
    folder.photo(digest).write_bytes(shown)
    return Reading(digest=digest, size=picture.size), picture


def cropped(picture: Image.Image, box: Box | None) -> Image.Image:
    """The part of the box that lies in the picture, or the whole picture if none does."""
    left, top, right, bottom = map(round, box or (0, 0, *picture.size))
    inner = max(left, 0), max(top, 0), min(right, picture.width), min(bottom, picture.height)
    return picture.crop(inner) if inner[0] < inner[2] and inner[1] < inner[3] else picture


def identity(backbone: Backbone) -> bytes:
    """Changes with any weight or statistic of the network."""
    digest = hashlib.sha256(backbone.spec.model_dump_json().encode())
    for tensor in backbone.network.state_dict().values():
        digest.update(tensor.flatten().numpy().data)
    return digest.digest()


def _fingerprint(photos: Sequence[Photo], backbone: bytes) -> str:
    """Changes with anything that would change the shard, so a stale one is never taken up."""
    digest = hashlib.sha256(backbone)
    for photo in photos:
        digest.update(ascii(photo).encode())
        for path in filter(None, (photo.path, photo.part_map)):
            with suppress(OSError):
                status = path.stat()
                digest.update(f"{status.st_size} {status.st_ctime_ns}".encode())
    return digest.hexdigest()[:32]


def _finished(shard: Path, folder: ModelFolder) -> bool:
    if not shard.exists():
        return False
    readings = load_description(shard, Shard).readings
    return all(reading.problem or folder.photo(reading.digest).exists() for reading in readings)
