"""The heavy use cases run in the caller's own process, as the command line does."""

from collections.abc import Callable
from pathlib import Path

from yoursprotop.data.folder import ModelFolder
from yoursprotop.engine.fitting import FirstFit
from yoursprotop.engine.operations import Engine, Operations
from yoursprotop.files import as_text
from yoursprotop.progress import Report, quietly
from yoursprotop.schemas.changes import Change, Outcome, VersionRef
from yoursprotop.schemas.resources import Fitted
from yoursprotop.schemas.training import Epoch, TrainingOptions
from yoursprotop.service import models, versions
from yoursprotop.settings import DEFAULT_BACKBONE
from yoursprotop.store.space import DiskFull, needing_room
from yoursprotop.store.tables import OWNER, new_id
from yoursprotop.store.workspace import Workspace


def fit(
    workspace: Workspace,
    photos: Path,
    name: str,
    backbone: str = DEFAULT_BACKBONE,
    seed: int = 0,
    report: Report = quietly,
) -> Fitted:
    def fill(draft: ModelFolder) -> None:
        report("Loading the backbone", 0, 1)
        FirstFit(photos, draft, backbone, seed).finish(report)

    return build(workspace, name, models.FITTED, fill)


def train(
    workspace: Workspace,
    photos: Path,
    name: str,
    backbone: str,
    options: TrainingOptions,
    seed: int = 0,
    report: Report = quietly,
    on_epoch: Callable[[Epoch], None] = lambda epoch: None,
) -> Fitted:
    from yoursprotop.engine.training import train_model  # imports timm, which a split need not

    def fill(draft: ModelFolder) -> None:
        train_model(photos, draft, backbone, options, seed, report, on_epoch)

    return build(workspace, name, models.TRAINED, fill)


def build(
    workspace: Workspace, name: str, summary: str, fill: Callable[[ModelFolder], None]
) -> Fitted:
    """A new model from a draft that `fill` completes, or resumes."""
    id = new_id()
    try:
        with needing_room(), models.building(workspace, id, name) as draft:
            fill(draft)
            with workspace.database.writing() as session:
                return models.publish(session, workspace, id, name, summary)
    except DiskFull as error:
        kept = f"The work so far is kept for that in {workspace.draft(name).path}."
        raise DiskFull(f"{error} {kept}") from error


def open_version(workspace: Workspace, version: str) -> Operations:
    """One of the owner's versions, by its id or its model's name."""
    ref = versions.find(workspace, OWNER, as_text(version))
    return Engine(workspace.shelf, workspace.links).at(ref)


def change(workspace: Workspace, at: Operations, change: Change) -> Outcome:
    at.check(change)
    with needing_room():
        outcome = at.apply(change, new_id())
    parent = VersionRef(at.model.id, at.version)
    size = versions.file_size(workspace, parent.model, outcome.version)
    try:
        with workspace.database.writing() as session:
            versions.record(session, OWNER, parent, change.kind, outcome, size)
    except DiskFull:
        workspace.shelf.model(parent.model).version(outcome.version).unlink()
        raise
    return outcome
