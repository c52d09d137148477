"""Answers as rows, and the formats that they and Table 2 are downloaded in."""

from collections.abc import Iterable, Iterator, Mapping

from pydantic import BaseModel, Field

from yoursprotop import markdown
from yoursprotop.schemas.studies_materials import Material
from yoursprotop.schemas.studies_results import Estimate, StudyResults
from yoursprotop.study.results import is_decision, outcome
from yoursprotop.study.session import Given, Session

COLUMNS = (
    "Study",
    "Inconsistent prototypes",
    "More consistent after split",
    "Agreement U. vs U.",
    "Agreement U. vs H.",
    "Time (minutes)",
    "No. decisions",
)
LATEX = {character: "\\" + character for character in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",
    "*": "{*}",
    "±": r"$\pm$",
}


class Decision(BaseModel):
    participant: str = Field(description="A random id. The payment export links it to a person.")
    cohort: str = Field(description="people, simulated or preview.")
    status: str = Field(description="Only completed participants count towards the results.")
    step: int = Field(description="The screen's place in this participant's study, from 1.")
    kind: str = Field(
        description="judge (phase I), label (phase II), compare (phase III), check (attention), "
        "or draft (labels that could not be split and were handed back)."
    )
    counted: bool = Field(description="False for checks, drafts and control comparisons.")
    prototype: int | None = Field(description="Its id in the study's version.")
    answer: str = Field(
        description="consistent or inconsistent; A, B or other; true or false; passed or failed."
    )
    seconds: float = Field(description="Since the last answer. A screen's labels share one time.")
    patch: int | None = Field(None, description="The labelled patch's id.")
    photo: str | None = Field(None, description="The labelled patch's photo.")
    position: int | None = Field(None, description="Where the patch stood on the screen, from 1.")
    suggested: str | None = Field(None, description="The detector's label, which nobody saw.")
    labelling: str | None = Field(
        None, description="splittable, revised (splittable after a warning) or went_on (was not)."
    )
    split: str | None = Field(None, description="Of splittable labels: pending, done or failed.")
    concept: str | None = Field(None, description="Which new prototype was compared: A or B.")
    control: bool | None = Field(None, description="Whether it came from shuffled labels.")
    labelled_shown: int | None = Field(
        None, description="How many of the new gallery's patches this participant had labelled."
    )


class Payment(BaseModel):
    external_id: str | None
    participant: str
    status: str
    code: str | None
    joined: str
    minutes: float


class Column(BaseModel):
    column: str
    meaning: str | None


CODEBOOK = [
    Column(column=name, meaning=field.description) for name, field in Decision.model_fields.items()
]


def decisions(
    who: Mapping[str, str], session: Session, materials: Mapping[int, Material]
) -> Iterator[Decision]:
    """`who` holds the columns that describe the participant."""
    for step, given in enumerate(session.given, start=1):
        task = given.task
        shared = {
            **who,
            "step": step,
            "kind": "draft" if given.draft else task.kind,
            "counted": is_decision(given),
            "prototype": None if task.kind == "check" else task.subject,
            "seconds": round(given.seconds, 3),
        }
        for own in _particulars(given, session, materials):
            yield Decision.model_validate(shared | own)


def _particulars(
    given: Given, session: Session, materials: Mapping[int, Material]
) -> Iterator[dict[str, object]]:
    task = given.task
    match task.kind:
        case "check":
            yield {"answer": "passed" if session.passed(given) else "failed"}
        case "judge":
            yield {"answer": given.value}
        case "compare":
            shown = session.ended[task.subject, task.control][task.concept]
            yield {
                "answer": str(given.value).lower(),
                "concept": task.concept,
                "control": task.control,
                "labelled_shown": len(session.labelled[task.subject].keys() & shown),
            }
        case "label":
            material, labels, key = materials[task.subject], given.labels, (task.subject, False)
            photos = {tile.id: tile.photo for tile in material.tiles}
            made = session.ended.get(key)
            state = "pending" if made is None else "done" if made else "failed"
            for position, patch in enumerate(session.plan.patches(task.subject), start=1):
                yield {
                    "answer": labels[patch],
                    "patch": patch,
                    "photo": photos[patch],
                    "position": position,
                    "suggested": material.suggested.get(patch),
                    "labelling": None if given.draft else outcome(session, task.subject),
                    "split": state if key in session.splits and not given.draft else None,
                }


def as_json(head: BaseModel, batches: Iterable[Iterable[Decision]]) -> Iterator[str]:
    """`head`'s fields, then the decisions as `answers`."""
    yield head.model_dump_json().removesuffix("}") + ',"answers":['
    separator = ""
    for batch in batches:
        if text := ",".join(row.model_dump_json() for row in batch):
            yield separator + text
            separator = ","
    yield "]}"


def as_markdown(name: str, results: StudyResults) -> str:
    head, cells = _table(name, results)
    return markdown.table(head, [cells])


def as_latex(name: str, results: StudyResults) -> str:
    head, cells = (
        " & ".join(cell.translate(str.maketrans(LATEX)) for cell in row) + r" \\"
        for row in _table(name, results)
    )
    lines = (r"\begin{tabular}{lcccccc}", r"\hline", head, r"\hline", cells, r"\hline")
    return "\n".join([*lines, r"\end{tabular}", ""])


def _table(name: str, results: StudyResults) -> tuple[list[str], list[str]]:
    def spread(share: Estimate) -> str:
        return "n/a" if share.mean is None else f"{share.mean:.1%} ± {share.std:.1%}"

    def shown(number: float | None, style: str) -> str:
        return "n/a" if number is None else format(number, style)

    minutes, seconds = divmod(round(60 * (results.minutes or 0)), 60)
    cells = [
        name if results.cohort == "people" else f"{name} ({results.cohort})",
        spread(results.inconsistent),
        spread(results.more_consistent),
        shown(results.agreement_users, ".0%"),
        shown(results.agreement_heuristic, ".0%"),
        "n/a" if results.minutes is None else f"{minutes}:{seconds:02}",
        shown(results.decisions, ".1f"),
    ]
    return list(COLUMNS), cells
