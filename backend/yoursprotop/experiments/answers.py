"""A study's export, read back into the sessions that its statistics take."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal, Self, get_args

from pydantic import BaseModel, BeforeValidator, Field, model_validator

from yoursprotop.data import tables
from yoursprotop.errors import BadInput
from yoursprotop.labels import OTHER
from yoursprotop.schemas.checking import checked
from yoursprotop.schemas.studies import Cohort, ProtocolOptions, Status
from yoursprotop.schemas.studies_materials import Material, Tile
from yoursprotop.schemas.studies_results import StudyResults
from yoursprotop.schemas.studies_steps import Value
from yoursprotop.study.plan import Plan
from yoursprotop.study.results import results
from yoursprotop.study.session import CONCEPTS, VERDICTS, Given, Session, Task

LABELS = (*CONCEPTS, OTHER)
ANSWERS = {"judge": VERDICTS, "label": LABELS, "draft": LABELS, "compare": ("true", "false")}
MOST_PATCHES = 10  # chance agreement goes through every order of a gallery's labels


def _respelled(text: object) -> object:
    """A spreadsheet makes TRUE of true."""
    if not isinstance(text, str):
        return text
    return text.upper() if text.upper() in CONCEPTS else text.lower()


Word = BeforeValidator(_respelled)


class Line(BaseModel):
    """The columns of `exports.Decision` that Table 2 needs, held to their values."""

    participant: str
    cohort: Annotated[Cohort, Word]
    status: Annotated[Literal[Status, "abandoned"], Word]
    step: int
    kind: Annotated[Literal["judge", "label", "draft", "compare", "check"], Word]
    prototype: int | None = Field(None, ge=0, lt=2**53)
    answer: Annotated[str, Word]
    seconds: float = Field(ge=0, allow_inf_nan=False)
    patch: int | None = None
    suggested: Annotated[Literal["A", "B"] | None, Word] = None
    concept: Annotated[Literal["A", "B"] | None, Word] = None
    control: bool | None = None

    @model_validator(mode="after")
    def _fits_its_kind(self) -> Self:
        if self.kind != "check":
            if self.answer not in (allowed := ANSWERS[self.kind]):
                raise ValueError(f"the answer {self.answer!r} is not one of {', '.join(allowed)}")
            own = {"judge": (), "compare": ("concept", "control")}.get(self.kind, ("patch",))
            for column in ("prototype", *own):
                if getattr(self, column) is None:
                    raise ValueError(f"a {self.kind} row needs its {column}")
        return self


class JsonExport(BaseModel):
    class Protocol(BaseModel):
        abandon_minutes: float = Field(gt=0)

    study: str
    protocol: Protocol
    answers: list[Line]


@dataclass(frozen=True)
class Export:
    path: Path
    name: str
    lines: Sequence[Line]
    longest_minutes: float  # that one screen counts for

    @classmethod
    def read(cls, path: Path) -> Self:
        if not path.is_file():
            raise BadInput(f"{path} is not a file. Give a study's answers.csv or answers.json.")
        if path.suffix.lower() == ".json":
            found = checked(JsonExport, tables.read_json(path), lambda s: BadInput(f"{path}: {s}"))
            return cls(path, found.study, found.answers, found.protocol.abandon_minutes)
        lines = list(map(_line, tables.read_table(path, list(Line.model_fields))))
        return cls(path, path.stem, lines, ProtocolOptions().abandon_minutes)

    def results(self) -> list[StudyResults]:
        """Of each cohort in which somebody completed the study."""
        cohorts = {line.cohort for line in self.lines if line.status == "completed"}
        if not cohorts:
            raise BadInput(
                f"{self.path} has nobody who completed the study. For a dry run's answers, "
                "download it with ?cohort=simulated."
            )
        return [self._of(cohort) for cohort in get_args(Cohort) if cohort in cohorts]

    def _of(self, cohort: Cohort) -> StudyResults:
        own = [line for line in self.lines if line.cohort == cohort]
        counted = [line for line in own if line.status == "completed" and line.kind != "check"]
        materials = self._materials(counted)
        plan = Plan("", {one.prototype: [tile.id for tile in one.tiles] for one in materials})
        screens: dict[str, dict[int, list[Line]]] = defaultdict(lambda: defaultdict(list))
        for line in sorted(counted, key=lambda line: line.step):
            screens[line.participant][line.step].append(line)
        sessions = [self._session(who, plan, list(some.values())) for who, some in screens.items()]
        joined = len({line.participant for line in own})
        return results(materials, sessions, joined, cohort, 60 * self.longest_minutes)

    def _materials(self, lines: Sequence[Line]) -> list[Material]:
        galleries: dict[int, dict[int, str | None]] = defaultdict(dict)
        for line in lines:
            gallery = galleries[line.prototype or 0]
            if line.patch is not None and line.kind == "label":
                if gallery.setdefault(line.patch, line.suggested) != line.suggested:
                    raise self._mixed(f"two suggestions for patch {line.patch}")
                if len(gallery) > MOST_PATCHES:
                    raise self._mixed(f"over {MOST_PATCHES} patches of prototype {line.prototype}")
        return [
            Material(
                prototype=prototype,
                inconsistency=0,
                suggested={patch: label for patch, label in gallery.items() if label},
                tiles=[Tile(id=patch, photo="", digest="", corner=(0, 0)) for patch in gallery],
            )
            for prototype, gallery in sorted(galleries.items())
        ]

    def _session(self, who: str, plan: Plan, screens: Sequence[Sequence[Line]]) -> Session:
        """Rows that were lost or doubled would change the table with no sign of it."""
        session = Session(plan, list(map(_given, screens)))
        for lines, given in zip(screens, session.given, strict=True):
            if len(lines) != (len(given.labels) or 1):
                raise self._damaged(who, f"repeated rows in step {lines[0].step}")
        for prototype, gallery in plan.galleries.items():
            verdict = session.answers.get(Task("judge", prototype))
            if verdict is None:
                raise self._damaged(who, f"no judgement of prototype {prototype}")
            labels = session.labelled.get(prototype, {})
            if verdict == "inconsistent" and not (labels and labels.keys() == set(gallery)):
                raise self._damaged(who, f"labels missing for prototype {prototype}")
        return session

    def _mixed(self, what: str) -> BadInput:
        return BadInput(f"{self.path} has {what}. Give each study's answers as a file of its own.")

    def _damaged(self, who: str, what: str) -> BadInput:
        return BadInput(
            f"{self.path}: the completed participant {who} has {what}. Keep all of a "
            "participant's rows or none, and one study to a file."
        )


def _line(row: tables.Row) -> Line:
    cells = {column: row[column] for column in Line.model_fields if row[column]}
    return checked(Line, {**cells, "seconds": row.number("seconds")}, row.problem)


def _given(screen: Sequence[Line]) -> Given:
    first = screen[0]
    prototype = first.prototype or 0
    if first.kind == "judge":
        return Given(Task("judge", prototype), first.answer, seconds=first.seconds)
    if first.kind == "compare":
        task = Task("compare", prototype, first.concept or "", bool(first.control))
        return Given(task, first.answer == "true", seconds=first.seconds)
    labels: Value = {str(line.patch): line.answer for line in screen if line.kind == first.kind}
    return Given(Task("label", prototype), labels, first.kind == "draft", first.seconds)
