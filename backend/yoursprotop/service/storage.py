"""What each member stores, and the quota on it."""

import json
from collections.abc import Mapping

from sqlmodel import Session, func, select

from yoursprotop.errors import BadInput, Forbidden, NotFound
from yoursprotop.schemas.storage import Storage
from yoursprotop.store.tables import OWNER, STUDIES, LabelingRow, MemberRow, VersionRow
from yoursprotop.store.workspace import Workspace

SESSION_BYTES = 1024  # what a labeling session costs before it has a label


def labeling_size(labels: Mapping[str, str]) -> int:
    return SESSION_BYTES + len(json.dumps(labels))


def storage(workspace: Workspace, member: str, default: int) -> Storage:
    with workspace.database.reading() as session:
        return _storage(session, _member(session, member), default)


def set_quota(workspace: Workspace, member: str, quota: int | None, default: int) -> Storage:
    if member == OWNER:
        raise BadInput("The owner has no quota.")
    with workspace.database.writing() as session:
        row = _member(session, member)
        row.quota = quota
        return _storage(session, row, default)


def require_room(session: Session, member: str, more: int, default: int) -> None:
    """Holds for the transaction that stores the bytes, since writers take turns."""
    if member == OWNER or more <= 0:
        return
    held = _storage(session, _member(session, member), default)
    if held.quota is not None and held.used + more > held.quota:
        raise Forbidden(
            f"There is no room for this in your storage quota: {held.used:,} of {held.quota:,} "
            "bytes are in use. Delete versions or labeling sessions that you no longer need, or "
            "ask the workspace's owner for more."
        )


def _member(session: Session, id: str) -> MemberRow:
    row = session.get(MemberRow, id)
    if row is None or id == STUDIES:
        raise NotFound(f"There is no member {id!r}.")
    return row


def _storage(session: Session, member: MemberRow, default: int) -> Storage:
    def total(table: type[VersionRow] | type[LabelingRow]) -> int:
        query = select(func.sum(table.size)).where(table.member_id == member.id)
        return session.exec(query).one() or 0

    versions, labelings = total(VersionRow), total(LabelingRow)
    quota = default if member.quota is None else member.quota
    return Storage(
        used=versions + labelings,
        versions=versions,
        labeling_sessions=labelings,
        quota=None if member.id == OWNER else quota,
    )
