"""Versions: who may see which, and recording a new one."""

from sqlalchemy import ColumnElement
from sqlmodel import Session, col, or_, select

from yoursprotop.errors import BadInput, Forbidden, NotFound
from yoursprotop.schemas.changes import Outcome, VersionRef
from yoursprotop.schemas.resources import Version
from yoursprotop.store.tables import MemberRow, ModelRow, VersionRow
from yoursprotop.store.workspace import Workspace


def find(workspace: Workspace, caller: str, version: str) -> VersionRef:
    """A version by its id, or a model's first by the model's name."""
    with workspace.database.reading() as session:
        by_id = select(VersionRow.model_id).where(VersionRow.id == version, _visible_to(caller))
        if model := session.exec(by_id).first():
            return VersionRef(model, version)
        if model := session.exec(select(ModelRow.id).where(ModelRow.name == version)).first():
            return VersionRef(model, model)
    raise NotFound(f"There is no version or model {version!r}.")


def find_beside(workspace: Workspace, caller: str, version: str, other: VersionRef) -> VersionRef:
    found = find(workspace, caller, version)
    if found.model != other.model:
        raise BadInput("These versions belong to different models, so they cannot be compared.")
    return found


def history(workspace: Workspace, caller: str, model: str) -> list[Version]:
    """The caller's own versions of a model and the shared ones, oldest first."""
    return _described(workspace, caller, col(VersionRow.model_id) == model)


def version(workspace: Workspace, caller: str, ref: VersionRef) -> Version:
    return _described(workspace, caller, col(VersionRow.id) == ref.version)[0]


def share(workspace: Workspace, caller: str, ref: VersionRef, shared: bool) -> Version:
    with workspace.database.writing() as session:
        row = still_there(session, ref)
        if row.member_id != caller:
            raise Forbidden("Only the person who made a version can change who sees it.")
        row.shared = shared
    return version(workspace, caller, ref)


def still_there(session: Session, ref: VersionRef) -> VersionRow:
    row = session.get(VersionRow, ref.version)
    if row is None:
        raise NotFound(f"The version {ref.version!r} has just been deleted.")
    return row


def file_size(workspace: Workspace, model: str, version: str) -> int:
    """Nothing, if its model has just been deleted."""
    try:
        return workspace.shelf.model(model).version(version).stat().st_size
    except FileNotFoundError:
        return 0


def record(
    session: Session, maker: str, parent: VersionRef, kind: str, outcome: Outcome, size: int
) -> None:
    """Make a version visible, once its file is whole."""
    if session.get(ModelRow, parent.model) is None:
        raise NotFound("The model was deleted while this change was being made.")
    still_there(session, parent)
    session.add(
        VersionRow(
            id=outcome.version,
            model_id=parent.model,
            parent_id=parent.version,
            member_id=maker,
            kind=kind,
            summary=outcome.summary,
            size=size,
        )
    )


def _visible_to(caller: str) -> ColumnElement[bool]:
    return or_(col(VersionRow.shared), col(VersionRow.member_id) == caller)


def _described(workspace: Workspace, caller: str, which: ColumnElement[bool]) -> list[Version]:
    query = (
        select(VersionRow, MemberRow.name)
        .outerjoin(MemberRow)
        .where(which, _visible_to(caller))
        .order_by(col(VersionRow.created), col(VersionRow.id))
    )
    with workspace.database.reading() as session:
        return [
            Version(
                id=row.id,
                model=row.model_id,
                parent=row.parent_id,
                kind=row.kind,
                summary=row.summary,
                author=author,
                mine=row.member_id == caller,
                shared=row.shared,
                created=row.created,
            )
            for row, author in session.exec(query)
        ]
