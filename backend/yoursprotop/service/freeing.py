"""Deleting one's own versions and labeling sessions."""

from sqlmodel import Session, col, delete, select

from yoursprotop.errors import Conflict, Forbidden, NotFound
from yoursprotop.schemas.changes import VersionRef
from yoursprotop.schemas.storage import StoredLabeling
from yoursprotop.service import versions
from yoursprotop.service.jobs import UNFINISHED
from yoursprotop.store.study_tables import StudyRow
from yoursprotop.store.tables import JobRow, LabelingRow, VersionRow
from yoursprotop.store.workspace import Workspace


def labelings_of(workspace: Workspace, caller: str) -> list[StoredLabeling]:
    query = select(LabelingRow).where(LabelingRow.member_id == caller)
    with workspace.database.reading() as session:
        return [
            StoredLabeling(**row.model_dump(), version=row.version_id)
            for row in session.exec(query.order_by(col(LabelingRow.created)))
        ]


def delete_labeling(workspace: Workspace, caller: str, id: str) -> None:
    with workspace.database.writing() as session:
        row = session.get(LabelingRow, id)
        if row is None or row.member_id != caller:
            raise NotFound(f"There is no labeling session {id!r}.")
        session.delete(row)


def delete_version(workspace: Workspace, caller: str, ref: VersionRef) -> None:
    """With the caller's labeling sessions on it, and the job that made it."""
    with workspace.database.writing() as session:
        row = versions.still_there(session, ref)
        if row.member_id != caller:
            raise Forbidden(
                "Only the person who made a version can delete it. A first version goes with "
                "its model."
            )
        if reason := _why_needed(session, row):
            raise Conflict(f"This version cannot be deleted: {reason}.")
        session.delete(row)
        session.exec(delete(JobRow).where(col(JobRow.id) == row.id))
    workspace.shelf.model(ref.model).version(ref.version).unlink(missing_ok=True)


def _why_needed(session: Session, row: VersionRow) -> str | None:
    if session.exec(select(VersionRow.id).where(VersionRow.parent_id == row.id)).first():
        return "a later version builds on it, and must be deleted first"
    if session.exec(select(StudyRow.id).where(StudyRow.version_id == row.id)).first():
        return "a study uses it"
    others = LabelingRow.version_id == row.id, LabelingRow.member_id != row.member_id
    if session.exec(select(LabelingRow.id).where(*others)).first():
        return "someone else is labelling it"
    for request in session.exec(select(JobRow.request).where(col(JobRow.state).in_(UNFINISHED))):
        if (request.get("parent") or request.get("base") or {}).get("version") == row.id:
            return "a job that has not ended builds on it"
    return None
