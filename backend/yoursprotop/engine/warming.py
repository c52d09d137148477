"""Pay a version's first-use costs before anyone waits on them."""

from yoursprotop.engine import browsing
from yoursprotop.engine.snapshot import Snapshot
from yoursprotop.schemas.base import Window
from yoursprotop.schemas.prototypes import Selection


def warm(at: Snapshot) -> None:
    browsing.prototypes(at, Selection("inconsistency"), Window(limit=1))
