"""What `demo` does between fitting and serving."""

import hashlib
from pathlib import Path

from yoursprotop.data.layouts import read_collection
from yoursprotop.schemas.changes import AutoSplit
from yoursprotop.store.workspace import Workspace


def name_for(photos: Path) -> str:
    """The folder's name with a mark of its contents, so that other photos get another model."""
    listing = hashlib.sha256()
    for photo in read_collection(photos).photos:
        status = photo.path.stat() if photo.path.exists() else None
        content = status and (status.st_size, status.st_mtime_ns)
        # Tables give these, and change with no photo touched.
        said = photo.label, photo.split, photo.box, photo.points
        listing.update(ascii((photo.name, content, said)).encode())
    readable = "".join(filter(str.isprintable, photos.resolve().name))[:80].strip()
    return f"{readable}-{listing.hexdigest()[:6]}"


def split_once(workspace: Workspace, name: str) -> str:
    """Split the most inconsistent prototype, and say what came of it."""
    from yoursprotop.service import local  # only a first run needs torch in this process

    at = local.open_version(workspace, name)
    if not at.findings:
        return "The detector flags no prototype, so none was split."
    outcome = local.change(workspace, at, AutoSplit(count=1))
    (split,) = outcome.splits
    said = f"Split prototype {split.prototype} into {' and '.join(map(str, split.into))}."
    if change := local.open_version(workspace, outcome.version).compare(at.version).accuracy:
        said += f" Accuracy on {change.on} photos: {change.before:.1%}, then {change.after:.1%}."
    return said
