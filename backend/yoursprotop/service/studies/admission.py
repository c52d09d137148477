"""Joining a study, and the tokens that stand for its participants."""

from sqlmodel import Session, col, func, select

from yoursprotop.errors import Conflict, Forbidden, Unauthorized
from yoursprotop.schemas.studies import Admission, Cohort
from yoursprotop.schemas.studies_steps import Invitation, Joining
from yoursprotop.service.members import same_token, token_hash
from yoursprotop.service.running import Service
from yoursprotop.service.studies.erasure import withdrawal_mark
from yoursprotop.service.studies.records import OpenStudy, participant_in, study_in
from yoursprotop.store.study_tables import ParticipantRow, WithdrawalRow
from yoursprotop.store.workspace import Workspace


def page_of(study: str) -> str:
    return f"/study/{study}"


def invitation(study: OpenStudy) -> Invitation:
    return Invitation.model_validate({**dict(study.protocol), "state": study.row.state})


def join(service: Service, id: str, joining: Joining) -> Admission:
    workspace, session = service.workspace, joining.external_session
    with workspace.database.reading() as transaction:
        cohort = _cohort(study_in(transaction, id), joining.simulation_key)
    if cohort == "people":
        service.doorway.enter(id)
    proof = token_hash(session) if session else None
    with workspace.database.writing() as transaction:
        study = study_in(transaction, id)
        same = study.members_of(cohort) & (col(ParticipantRow.external_id) == joining.external_id)
        row = transaction.exec(select(ParticipantRow).where(same)).first()
        if row is None:
            mark = withdrawal_mark(workspace, study, joining.external_id)
            if cohort == "people" and transaction.get(WithdrawalRow, mark) is not None:
                raise Conflict("You have withdrawn from this study, so you cannot join it again.")
            row = _admit(transaction, study, cohort)
            row.external_id, row.session_hash = joining.external_id, proof
        elif proof is None or proof != row.session_hash:
            raise Conflict(
                "Someone with this id has already joined. Open the link that you first used, or "
                "ask the researcher for a link to carry on."
            )
    return _admission(workspace, row)


def preview(workspace: Workspace, id: str) -> Admission:
    with workspace.database.writing() as transaction:
        row = _admit(transaction, study_in(transaction, id), "preview")
    return _admission(workspace, row)


def readmit(workspace: Workspace, study: OpenStudy, participant: str) -> Admission:
    with workspace.database.reading() as transaction:
        return _admission(workspace, participant_in(transaction, study, participant))


def holder_of(workspace: Workspace, token: str) -> str:
    """The participant's id. It takes no query."""
    participant = token.partition(".")[0]
    if not same_token(token, _token(workspace, participant)):
        raise Unauthorized("This is not a participant's token.")
    return participant


def _cohort(study: OpenStudy, key: str | None) -> Cohort:
    if key is None:
        return "people"
    if not same_token(key, study.row.simulation_key):
        raise Forbidden("This is not the study's simulation key.")
    return "simulated"


def _admit(transaction: Session, study: OpenStudy, cohort: Cohort) -> ParticipantRow:
    if study.row.state == "closed":
        raise Conflict("This study is closed.")
    if cohort == "people":
        if study.row.state == "paused":
            raise Conflict("This study is paused, and admits nobody new for now.")
        if study.row.cap is not None and _places_taken(transaction, study) >= study.row.cap:
            raise Conflict("This study is full.")
        study.row.frozen = True
    row = ParticipantRow(study_id=study.row.id, cohort=cohort)
    transaction.add(row)
    return row


def _places_taken(transaction: Session, study: OpenStudy) -> int:
    status, seen = col(ParticipantRow.status), col(ParticipantRow.last_seen)
    holding = (status == "completed") | ((status == "active") & (seen >= study.abandoned_before))
    count = select(func.count()).select_from(ParticipantRow)
    return transaction.exec(count.where(study.members_of("people"), holding)).one()


def _admission(workspace: Workspace, row: ParticipantRow) -> Admission:
    token = _token(workspace, row.id)
    return Admission(token=token, url=f"{page_of(row.study_id)}#participant={token}")


def _token(workspace: Workspace, participant: str) -> str:
    """Signed, not stored: resuming gives the same token, so an earlier tab keeps working."""
    return f"{participant}.{workspace.secrets.sign(b'participants', participant)}"
