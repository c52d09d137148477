"""One participant's way through the phases. What comes next follows from what is stored."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

from yoursprotop.errors import BadInput, Conflict
from yoursprotop.labels import OTHER, obstacle
from yoursprotop.schemas.studies import FAILED_CHECKS_TO_END, Status
from yoursprotop.schemas.studies_steps import StepProgress, Value
from yoursprotop.study.plan import CHECK_OPTIONS, Plan

Kind = Literal["consent", "instructions", "check", "judge", "label", "waiting", "compare", "done"]
SplitKey = tuple[int, bool]  # the prototype, and whether its labels were shuffled

CONCEPTS = ("A", "B")
VERDICTS = ("consistent", "inconsistent")
MOST_DRAFTS = 10  # for one gallery, so that a record's size has a bound
LABELLING_SHARE = 0.8  # of the progress bar
FINISHED = StepProgress(phase="finished", number=1, total=1, fraction=1)


@dataclass(frozen=True)
class Task:
    kind: Kind
    subject: int = 0  # a prototype, or the number of an attention check
    concept: str = ""
    control: bool = False


@dataclass(frozen=True)
class Given:
    task: Task
    value: Value
    draft: bool = False  # labels that could not be split, and were handed back
    seconds: float = 0

    @property
    def labels(self) -> dict[int, str]:
        found = self.value if isinstance(self.value, dict) else {}
        return {int(patch): label for patch, label in found.items()}


@dataclass(frozen=True)
class Session:
    plan: Plan
    given: Sequence[Given] = ()
    # The splits that have ended, each with its new galleries. A failed one has none.
    ended: Mapping[SplitKey, Mapping[str, Sequence[int]]] = field(default_factory=dict)

    @cached_property
    def answers(self) -> dict[Task, Value]:
        return {one.task: one.value for one in self.given if not one.draft}

    @cached_property
    def labelled(self) -> dict[int, dict[int, str]]:
        """Each prototype's final labels, in the order they were given."""
        final = (one for one in self.given if one.task.kind == "label" and not one.draft)
        return {one.task.subject: one.labels for one in final}

    @cached_property
    def splits(self) -> dict[SplitKey, dict[int, str]]:
        """The splits that the answers so far call for. Later answers only add to them."""
        real = [(one, labels) for one, labels in self.labelled.items() if not obstacle(labels)]
        shuffled = {
            (one, True): self.plan.scrambled(one, labels)
            for one, labels in real[: self.plan.controls]
        }
        return {(one, False): labels for one, labels in real} | shuffled

    @cached_property
    def task(self) -> Task:
        if self._stopped:
            return Task("done")
        return next(task for task in self._tasks() if task not in self.answers)

    @property
    def status(self) -> Status:
        return self._stopped or ("completed" if self.task.kind == "done" else "active")

    @property
    def progress(self) -> StepProgress:
        task = self.task
        if task.kind == "done":
            return FINISHED
        if task.kind in ("consent", "instructions"):
            number = len(self.answers) + 1
            return StepProgress(phase="introduction", number=number, total=2, fraction=0)
        if task.kind in ("waiting", "compare"):
            done = sum(one.kind == "compare" for one in self.answers)
            total = sum(len(self._children(key)) for key in self.splits)
            fraction = LABELLING_SHARE + (1 - LABELLING_SHARE) * done / total
            return StepProgress(phase="comparing", number=done + 1, total=total, fraction=fraction)
        done = sum(one.kind == "judge" for one in self.answers) - (task.kind == "label")
        total = len(self.plan.galleries)
        fraction = LABELLING_SHARE * done / total
        return StepProgress(phase="labelling", number=done + 1, total=total, fraction=fraction)

    def drafts(self, prototype: int) -> list[Given]:
        return [one for one in self.given if one.draft and one.task.subject == prototype]

    def passed(self, check: Given) -> bool:
        return check.value == self.plan.expected(check.task.subject)

    def after(self, value: Value, warn: bool = False) -> "Session":
        """Answer the current task. With `warn`, labels that cannot be split leave it open."""
        self._require_valid(value)
        given = Given(self.task, value)
        if warn and self.task.kind == "label" and obstacle(given.labels):
            given = replace(given, draft=len(self.drafts(self.task.subject)) < MOST_DRAFTS)
        return replace(self, given=(*self.given, given))

    @cached_property
    def _stopped(self) -> Status | None:
        if any(self.answers.get(Task(kind)) is False for kind in ("consent", "instructions")):
            return "declined"
        failed = sum(not self.passed(one) for one in self.given if one.task.kind == "check")
        return "failed_checks" if failed >= FAILED_CHECKS_TO_END else None

    def _tasks(self) -> Iterator[Task]:
        yield Task("consent")
        yield Task("instructions")
        for place, prototype in enumerate(self.plan.prototypes):
            yield from (Task("check", check) for check in self.plan.checks_before(place))
            yield Task("judge", prototype)
            if self.answers[Task("judge", prototype)] == "inconsistent":
                yield Task("label", prototype)
        # Oldest first gives the last split time to end, but would give a control away.
        order = self.plan.shuffled(self.splits, "splits") if self.plan.controls else self.splits
        for prototype, control in order:
            if (prototype, control) not in self.ended:
                yield Task("waiting")
            for concept in self._children((prototype, control)):
                yield Task("compare", prototype, concept, control)
        yield Task("done")

    def _children(self, key: SplitKey) -> list[str]:
        return [one for one in CONCEPTS if key not in self.ended or self.ended[key].get(one)]

    def _require_valid(self, value: Value) -> None:
        match self.task.kind:
            case "consent" | "instructions" | "compare":
                if not isinstance(value, bool):
                    raise BadInput(f"The answer to a {self.task.kind} step is true or false.")
            case "judge":
                _require_one_of(value, VERDICTS, "The answer to a judge step")
            case "check":
                _require_one_of(value, CHECK_OPTIONS, "The answer to a check step")
            case "label":
                _require_labels(value, self.plan.galleries[self.task.subject])
            case "waiting" | "done":
                raise Conflict(f"A {self.task.kind} step takes no answer.")


def _require_one_of(value: Value, options: Sequence[str], what: str) -> None:
    if value not in options:
        raise BadInput(f"{what} is one of: {', '.join(options)}.")


def _require_labels(value: Value, gallery: Sequence[int]) -> None:
    if not isinstance(value, dict):
        raise BadInput("The answer to a label step maps each patch's id to its label.")
    patches = set(map(str, gallery))
    if strangers := value.keys() - patches:
        raise BadInput(f"Patch {min(strangers)[:40]!r} is not one of this step's patches.")
    if missing := patches - value.keys():
        raise BadInput(f"Patch {min(missing)} has no label; every patch needs one.")
    for patch, label in value.items():
        _require_one_of(label, (*CONCEPTS, OTHER), f"The label of patch {patch}")
