"""What the job of a change stores. Reading it back needs no Ray."""

from yoursprotop.files import Document
from yoursprotop.schemas.changes import Change, VersionRef

CHANGE = "change"


class ChangeRequest(Document):
    parent: VersionRef
    change: Change
