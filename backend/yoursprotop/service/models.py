"""Models: building one under its name, listing and deleting."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager

from sqlmodel import Session, col, or_, select

from yoursprotop.data.collection import Skipped
from yoursprotop.data.folder import ModelFolder
from yoursprotop.errors import Conflict, NotFound
from yoursprotop.files import remove_unfinished
from yoursprotop.schemas.resources import Fitted, Model
from yoursprotop.store.study_tables import StudyRow
from yoursprotop.store.tables import ModelRow, VersionRow
from yoursprotop.store.workspace import Workspace, exclusively
from yoursprotop.training.pipnet.records import TrainingFiles

FITTED = "First fit"
TRAINED = "Full training"


def models(workspace: Workspace) -> list[Model]:
    """Newest first."""
    with workspace.database.reading() as session:
        rows = session.exec(select(ModelRow).order_by(col(ModelRow.created).desc()))
        return list(map(_described, rows))


def find(workspace: Workspace, model: str) -> Model:
    """By id or by name."""
    with workspace.database.reading() as session:
        either = or_(col(ModelRow.id) == model, col(ModelRow.name) == model)
        row = session.exec(select(ModelRow).where(either)).first()
    if row is None:
        raise NotFound(f"There is no model {model!r}.")
    return _described(row)


def skipped(workspace: Workspace, model: Model) -> tuple[Skipped, ...]:
    return workspace.shelf.model(model.id).read_catalog().skipped


def training(workspace: Workspace, model: Model) -> TrainingFiles:
    files = TrainingFiles(workspace.shelf.model(model.id))
    if not files.history.exists():
        raise NotFound(f"The model {model.name!r} has no curves, as `train` did not make it.")
    return files


def require_free_name(workspace: Workspace, name: str) -> None:
    with workspace.database.reading() as session:
        taken = session.exec(select(ModelRow.id).where(ModelRow.name == name)).first()
        if taken or session.get(VersionRow, name):
            raise Conflict(f"The name {name!r} is already taken in this workspace. Choose another.")


@contextmanager
def drafting(workspace: Workspace, name: str) -> Iterator[ModelFolder]:
    """The folder to build a model in. It outlives a failure, for the next try to take up."""
    draft = workspace.draft(name)
    busy = f"A model named {name!r} is being fitted already."
    with exclusively(draft.path.with_suffix(".lock"), busy):
        require_free_name(workspace, name)
        remove_unfinished(draft.path)
        yield draft


@contextmanager
def building(workspace: Workspace, id: str, name: str) -> Iterator[ModelFolder]:
    """A draft that the block fills and publishes. If the commit fails, it is a draft again."""
    final = workspace.shelf.model(id)
    with drafting(workspace, name) as draft:
        try:
            yield draft
        except BaseException:
            if final.path.exists() and not draft.path.exists():
                with workspace.database.reading() as session:
                    if session.get(ModelRow, id) is None:
                        final.path.rename(draft.path)
            raise
    shutil.rmtree(TrainingFiles(final).checkpoints, ignore_errors=True)


def discard(draft: ModelFolder) -> None:
    shutil.rmtree(draft.path, ignore_errors=True)


def publish(session: Session, workspace: Workspace, id: str, name: str, summary: str) -> Fitted:
    """Turn the finished draft of this name into a model."""
    draft, final = workspace.draft(name), workspace.shelf.model(id)
    catalog = draft.read_catalog()
    row = ModelRow(
        id=id,
        name=name,
        classes=list(catalog.classes),
        photos=sum(map(len, catalog.photos.values())),
        skipped_photos=len(catalog.skipped),
    )
    session.add(row)
    session.flush()
    session.add(VersionRow(id=id, model_id=id, kind="fit", summary=summary, shared=True))
    session.flush()
    discard(final)  # left by a try that died before its commit
    final.path.parent.mkdir(exist_ok=True)
    draft.path.rename(final.path)
    skipped = list(catalog.skipped)
    return Fitted(model=id, version=id, classes=row.classes, photos=row.photos, skipped=skipped)


def delete(workspace: Workspace, model: Model) -> None:
    """With every member's versions and labels of it."""
    with workspace.database.writing() as session:
        if study := session.exec(
            select(StudyRow.name).where(StudyRow.model_id == model.id)
        ).first():
            raise Conflict(f"The study “{study}” uses this model. Delete the study first.")
        if row := session.get(ModelRow, model.id):
            session.delete(row)
    discard(workspace.shelf.model(model.id))


def _described(row: ModelRow) -> Model:
    return Model(**row.model_dump(), root_version=row.id)
