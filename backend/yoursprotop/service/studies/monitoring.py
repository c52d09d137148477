"""Studies and their participants, as the researcher watches them."""

from collections import Counter, defaultdict

from sqlmodel import Session, col, func, select

from yoursprotop.schemas.base import Page, Window
from yoursprotop.schemas.studies import Cohort, Headcount, Participant, Study, StudyPrototype
from yoursprotop.service.studies.admission import page_of
from yoursprotop.service.studies.records import LEFT, OpenStudy
from yoursprotop.store.study_tables import ParticipantRow, SplitRow, StudyRow
from yoursprotop.store.workspace import Workspace


def studies(workspace: Workspace, window: Window) -> Page[Study]:
    query = select(StudyRow).order_by(col(StudyRow.created).desc())
    with workspace.database.reading() as transaction:
        rows = transaction.exec(query.limit(window.start + window.limit + 1)).all()
    return window.page(rows, lambda row: described(workspace, OpenStudy(row)))


def described(workspace: Workspace, study: OpenStudy) -> Study:
    with workspace.database.reading() as transaction:
        counts = _headcounts(transaction, study)
    prototypes = [
        StudyPrototype(
            id=id, inconsistency=one.inconsistency, patches=study.shown(workspace.links, one.tiles)
        )
        for id, one in study.materials.items()
    ]
    return Study(
        **study.row.model_dump(exclude={"protocol", "materials"}),
        url=page_of(study.row.id),
        model=study.ref.model,
        version=study.ref.version,
        protocol=study.protocol,
        prototypes=prototypes,
        notices=_notices(study),
        people=_headcount(counts["people"]),
        simulated=_headcount(counts["simulated"]),
    )


def participants(
    workspace: Workspace, study: OpenStudy, cohort: Cohort, window: Window
) -> Page[Participant]:
    splits = select(func.count()).where(
        SplitRow.participant_id == ParticipantRow.id,
        SplitRow.state == "done",
        ~col(SplitRow.control),
    )
    query = (
        select(ParticipantRow, splits.scalar_subquery())
        .where(study.members_of(cohort), col(ParticipantRow.status).not_in(LEFT))
        .order_by(col(ParticipantRow.created), col(ParticipantRow.id))
    )
    with workspace.database.reading() as transaction:
        rows = transaction.exec(query.limit(window.start + window.limit + 1)).all()

    def one(row: ParticipantRow, splits: int) -> Participant:
        fields = {**row.model_dump(), "status": status_of(study, row), "splits": splits}
        return Participant.model_validate(fields)

    return window.page(rows, lambda found: one(*found))


def status_of(study: OpenStudy, row: ParticipantRow) -> str:
    idle = row.status == "active" and row.last_seen < study.abandoned_before
    return "abandoned" if idle else row.status


def _headcounts(transaction: Session, study: OpenStudy) -> dict[str, Counter[str]]:
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    own = ParticipantRow.study_id == study.row.id
    for row in transaction.exec(select(ParticipantRow).where(own)):
        status = status_of(study, row)
        counts[row.cohort][row.phase if status == "active" else status] += 1
        counts[row.cohort]["joined"] += status not in LEFT
        counts[row.cohort]["withdrawn_after_completing"] += row.earned == "completed"
    splits = (
        select(ParticipantRow.cohort, SplitRow.state, func.count())
        .join(SplitRow)
        .where(own, SplitRow.state != "done")
        .group_by(ParticipantRow.cohort, SplitRow.state)
    )
    for cohort, state, count in transaction.exec(splits):
        counts[cohort][f"{state}_splits"] = count
    return counts


def _headcount(counts: Counter[str]) -> Headcount:
    return Headcount(**{name: counts[name] for name in Headcount.model_fields})


def _notices(study: OpenStudy) -> list[str]:
    protocol, found, notices = study.protocol, len(study.materials), []
    if protocol.prototypes is None and found < protocol.count:
        notices.append(
            f"The detector flags only {found} of the {protocol.count} prototypes that were asked "
            f"for, so the study has {found}."
        )
    if unflagged := [str(id) for id, one in study.materials.items() if not one.suggested]:
        notices.append(
            f"Agreement with the detector leaves out what it does not flag: {', '.join(unflagged)}."
        )
    if protocol.attention_checks and not protocol.failed_code:
        notices.append("Someone who fails the attention checks gets no code, as none is set.")
    return notices
