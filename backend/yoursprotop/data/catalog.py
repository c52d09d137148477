"""What a model remembers of its photos, so that nothing reads the source folder again."""

from yoursprotop.data.collection import Skipped, Split
from yoursprotop.files import Document, Record


class Entry(Record):
    name: str
    label: int
    digest: str  # of the display copy, which it names
    points: tuple[tuple[str, float, float], ...] = ()  # part, x and y in fractions of the photo
    has_part_map: bool = False


class Catalog(Document):
    layout: str
    classes: tuple[str, ...]
    photos: dict[Split, tuple[Entry, ...]]  # in the order of the features' rows
    skipped: tuple[Skipped, ...]
    scored_on_crops: bool
    seed: int
