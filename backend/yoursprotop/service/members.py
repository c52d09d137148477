"""Who is calling, and the tokens that the owner hands out."""

import hashlib
import hmac
import secrets

from sqlmodel import col, select

from yoursprotop.errors import BadInput, NotFound, Unauthorized
from yoursprotop.schemas.resources import Member, NewMember
from yoursprotop.settings import TOKEN_VARIABLE
from yoursprotop.store.tables import OWNER, STUDIES, MemberRow
from yoursprotop.store.workspace import Workspace

TOKEN_IS_GIVEN = (
    f"The owner's token is set by {TOKEN_VARIABLE}, so it cannot be rotated here. Change that "
    "variable and restart the server."
)


def token_hash(token: str) -> str:
    """Tokens are long and random, so a fast hash is enough."""
    return hashlib.sha256(token.encode()).hexdigest()


def same_token(given: str, expected: str | None) -> bool:
    return expected is not None and hmac.compare_digest(given.encode(), expected.encode())


def rotate_owner_token(workspace: Workspace) -> NewMember:
    """The old one stops working at once, on a running server too."""
    owner = member(workspace, OWNER)
    return NewMember(**dict(owner), token=workspace.rotate_owner_token(TOKEN_IS_GIVEN))


def holder_of(workspace: Workspace, token: str) -> str:
    """The id of the member who was issued this token."""
    with workspace.database.reading() as session:
        found = select(MemberRow.id).where(MemberRow.token_hash == token_hash(token))
        member = session.exec(found).first()
    if member is None:
        raise Unauthorized("This token is not valid. It may have been revoked.")
    return member


def member(workspace: Workspace, id: str) -> Member:
    with workspace.database.reading() as session:
        return _described(session.get_one(MemberRow, id))


def members(workspace: Workspace) -> list[Member]:
    with workspace.database.reading() as session:
        people = select(MemberRow).where(MemberRow.id != STUDIES)
        return list(map(_described, session.exec(people.order_by(col(MemberRow.created)))))


def issue(workspace: Workspace, name: str) -> NewMember:
    token = secrets.token_urlsafe(32)
    row = MemberRow(name=name, token_hash=token_hash(token))
    with workspace.database.writing() as session:
        session.add(row)
    return NewMember(**dict(_described(row)), token=token)


def revoke(workspace: Workspace, id: str) -> Member:
    """End a token. The member's versions stay."""
    if id == OWNER:
        raise BadInput("The owner's token cannot be revoked, only rotated.")
    with workspace.database.writing() as session:
        row = session.get(MemberRow, id)
        if row is None:
            raise NotFound(f"There is no member {id!r}.")
        row.token_hash = None
    return _described(row)


def _described(row: MemberRow) -> Member:
    return Member(
        id=row.id,
        name=row.name,
        role="owner" if row.id == OWNER else "member",
        revoked=row.id != OWNER and row.token_hash is None,
        created=row.created,
    )
