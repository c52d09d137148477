"""A participant's current step, with what it shows and nothing more."""

from typing import Any, cast
from urllib.parse import quote

from yoursprotop.labels import LEAST_PATCHES
from yoursprotop.links import PictureLinks
from yoursprotop.schemas import studies_steps as steps
from yoursprotop.schemas.studies import CODE_PLACE, ShownPatch
from yoursprotop.service.studies.records import Record
from yoursprotop.store.tables import now
from yoursprotop.study.plan import CHECK_OPTIONS
from yoursprotop.study.session import CONCEPTS, FINISHED

SOONEST, LATEST = 0.2, 3.0  # seconds before a waiting participant asks again
FAREWELLS: dict[steps.Ending, str] = {
    "completed": "Thank you. All your answers are saved.",
    "failed_checks": "The study has ended here, because two attention checks were missed.",
    "declined": "You chose not to take part, and nothing about you was kept. Please return your "
    "submission on the platform that sent you here.",
    "withdrawn": "You have withdrawn, and your answers were deleted. Please return your "
    "submission on the platform that sent you here.",
    "closed": "The researcher has closed this study. Please contact them about your payment.",
}
WITHDRAWN_WITH_CODE = (
    "You have withdrawn, and your answers were deleted. Your code is still yours to submit, if "
    "you have not done so yet."
)


def screen(record: Record, links: PictureLinks) -> steps.Step:
    study, session, protocol = record.study, record.session, record.study.protocol
    base: dict[str, Any] = {
        "id": record.step_id,
        "title": protocol.title,
        "cohort": record.row.cohort,
    }
    if ending := ending_of(record):
        code, address = study.code(record.row.earned or ending), protocol.return_url
        return steps.DoneStep(
            **base,
            progress=FINISHED,
            outcome=ending,
            text=WITHDRAWN_WITH_CODE if record.row.earned and code else FAREWELLS[ending],
            completion_code=code,
            return_url=code and address and address.replace(CODE_PLACE, quote(code, safe="")),
        )
    task, base["progress"] = session.task, session.progress

    def original() -> list[ShownPatch]:
        tiles = {tile.id: tile for tile in study.materials[task.subject].tiles}
        return study.shown(links, [tiles[patch] for patch in session.plan.patches(task.subject)])

    match task.kind:
        case "consent":
            return steps.ConsentStep(**base, text=protocol.consent)
        case "instructions":
            return steps.InstructionsStep(**base, text=protocol.instructions)
        case "check":
            text = f"To show that you are reading, choose {session.plan.expected(task.subject)}."
            return steps.CheckStep(**base, text=text, options=list(CHECK_OPTIONS))
        case "judge":
            return steps.JudgeStep(**base, patches=original())
        case "label":
            drafts = session.drafts(task.subject)
            labels = drafts[-1].labels if drafts else {}
            obstacle = _explained(list(labels.values())) if drafts else None
            return steps.LabelStep(**base, patches=original(), obstacle=obstacle, labels=labels)
        case "compare":
            made = record.galleries[task.subject, task.control][task.concept]
            after = study.shown(links, session.plan.shuffled(made, "after"))
            return steps.CompareStep(**base, before=original(), patches=after)
    # A crowd that kept asking quickly would take the cores from the splits it is waiting for.
    waited = (now() - record.row.last_seen).total_seconds()
    return steps.WaitingStep(**base, retry_seconds=min(max(waited / 2, SOONEST), LATEST))


def ending_of(record: Record) -> steps.Ending | None:
    """By what is stored, so that no code is shown before its outcome is on disk."""
    if record.row.status != "active":
        return cast(steps.Ending, record.row.status)
    return "closed" if record.study.row.state == "closed" else None


def _explained(labels: list[str]) -> str:
    marked = " and ".join(f"{labels.count(concept)} as {concept}" for concept in CONCEPTS)
    return (
        f"You marked {marked}. To make two new groups, A and B each need at least "
        f"{LEAST_PATCHES} pictures. You can change your choices, or go on with them as they are."
    )
