"""The galleries that a study stores, so that showing one needs no worker."""

from yoursprotop.files import Document, Record


class Tile(Record):
    """A patch, with what it takes to sign its address anew."""

    id: int
    photo: str
    digest: str
    corner: tuple[int, int]


class Material(Record):
    prototype: int
    inconsistency: float
    suggested: dict[int, str]
    tiles: list[Tile]


class Materials(Document):
    items: list[Material]


class Trial(Document):
    """What one participant's split of the study's version gave."""

    galleries: dict[str, list[Tile]]
    converged: bool
