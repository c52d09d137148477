"""A user study, as its researcher sets it up and watches it."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import AfterValidator, Field, StringConstraints, field_validator

from yoursprotop.labels import DEFAULT_DETECTOR, DEFAULT_METHOD, DetectorName, Method
from yoursprotop.schemas.base import Answer, Body, Line, Name, PatchId, PrototypeId
from yoursprotop.schemas.changes import Seed

StudyState = Literal["open", "paused", "closed"]
Cohort = Literal["people", "simulated", "preview"]
Status = Literal["active", "completed", "failed_checks", "declined", "withdrawn"]
Phase = Literal["introduction", "labelling", "comparing", "finished"]

CODE_PLACE = "{code}"
FAILED_CHECKS_TO_END = 2
CONSENT = """\
This study asks whether people can help a computer program to sort small pieces of photos into \
groups that make more sense.

You will look at groups of small pictures, say whether each group shows one kind of thing, sort \
some of the pictures, and then judge the new groups. It takes about ten minutes.

We store your answers, when you gave them, and the id that your recruiting platform gave you. \
The id is used to pay you and is kept apart from the answers that we analyse and may publish. We \
store no name, network address or other personal detail.

Taking part is voluntary. You can withdraw at any time, and your answers and id are then \
deleted. We keep only a scrambled form of the id, which cannot be read back, so that you cannot \
join this study a second time. If you do not agree to take part, we keep nothing."""
INSTRUCTIONS = """\
A computer program has cut small pieces out of many photos and put them into groups. Each group \
should show one kind of thing, such as a wing, a wheel or an ear. Some groups are mixed up.

First you will see one group at a time. If its pictures show the same kind of thing, it is \
consistent. If they show two or more different things, it is inconsistent.

When a group is inconsistent, you will sort its pictures. Pick the two things that you see most, \
call one A and the other B, and mark each picture A, B or Something else. It does not matter \
which one you call A.

At the end you will see new groups beside the original ones, and say whether each new group is \
more consistent. There are no right answers: go by what you see."""


def _storable(text: str) -> str:
    if "\0" in text:
        raise ValueError("cannot contain the NUL character")
    return text


def _has_code_place(address: str) -> str:
    if not address.startswith("https://") or CODE_PLACE not in address:
        raise ValueError(f"must start with https:// and have {CODE_PLACE} where the code goes")
    return address


Storable = AfterValidator(_storable)
Text = Annotated[str, StringConstraints(min_length=1, max_length=20_000), Storable]
ReturnAddress = Annotated[
    str, StringConstraints(max_length=500, pattern=r"^[!-~]+$"), AfterValidator(_has_code_place)
]
Cap = Annotated[int, Field(ge=1, le=100_000, description="The most people who can take part.")]


class ProtocolOptions(Body):
    """Texts are plain, with a blank line between paragraphs."""

    count: int = Field(default=10, ge=1, le=50, description="How many the detector picks.")
    prototypes: Annotated[list[PrototypeId], Field(min_length=1, max_length=50)] | None = Field(
        default=None, description="Your own choice, instead of the detector's."
    )
    method: Method = DEFAULT_METHOD
    detector: DetectorName = Field(
        default=DEFAULT_DETECTOR, description="Ranks the prototypes; cliques is the paper's."
    )
    title: Name = Field(default="Sorting small pictures", description="What participants see.")
    consent: Text = CONSENT
    instructions: Text = INSTRUCTIONS
    declined_code: Name | None = None
    failed_code: Name | None = Field(default=None, description="For failed attention checks.")
    return_url: ReturnAddress | None = "https://app.prolific.com/submissions/complete?cc={code}"
    id_parameter: Name = Field(default="PROLIFIC_PID", description="In the link's query.")
    session_parameter: Name = "SESSION_ID"
    attention_checks: int = Field(
        default=0, ge=0, le=5, description="None, or 2 to 5. Failing two ends a person's study."
    )
    controls: int = Field(
        default=0,
        ge=0,
        le=50,
        description="How many of a person's splits are also made from shuffled labels.",
    )
    abandon_minutes: float = Field(
        default=30, gt=0, le=10_080, description="After this long idle, a place returns to the cap."
    )
    patience_seconds: float = Field(
        default=120, gt=0, le=3600, description="After a wait this long, late splits are skipped."
    )

    @field_validator("attention_checks")
    @classmethod
    def _enough_to_fail(cls, checks: int) -> int:
        if 0 < checks < FAILED_CHECKS_TO_END:
            raise ValueError(f"it takes {FAILED_CHECKS_TO_END} failed checks to end a study")
        return checks


class StudyProtocol(ProtocolOptions):
    completion_code: Name


class NewStudy(StudyProtocol):
    name: Name
    version: Line
    cap: Cap | None = None


class StudyUpdate(Body):
    """What can change while a study runs. A field that is left out stays; a null cap lifts it."""

    name: Name | None = None
    state: StudyState | None = Field(
        default=None, description="Paused admits nobody new. Closed also takes no more answers."
    )
    cap: Cap | None = None


class ShownPatch(Answer):
    id: PatchId
    url: str


class StudyPrototype(Answer):
    id: PrototypeId
    inconsistency: float
    patches: list[ShownPatch]


class Headcount(Answer):
    joined: int = Field(description="Everyone with a record: not those who declined or withdrew.")
    introduction: int
    labelling: int
    comparing: int
    abandoned: int
    completed: int
    failed_checks: int
    declined: int
    withdrawn: int
    withdrawn_after_completing: int = Field(
        description="Of `withdrawn`: they hold the completion code, but are not in payments.csv."
    )
    pending_splits: int
    failed_splits: int


class Study(Answer):
    id: str
    url: str = Field(description="The participants' page, as a path on this server.")
    name: str
    model: str
    version: str
    state: StudyState
    cap: int | None
    frozen: bool = Field(description="True once a person has joined: the protocol is then fixed.")
    protocol: StudyProtocol
    prototypes: list[StudyPrototype]
    notices: list[str] = Field(description="Such as fewer flagged prototypes than were asked for.")
    people: Headcount
    simulated: Headcount
    simulation_key: str = Field(description="Whoever joins with it is marked as simulated.")
    created: datetime


class Participant(Answer):
    id: str = Field(description="Stands for them in the analysis exports.")
    cohort: Cohort
    external_id: str | None
    status: Status | Literal["abandoned"]
    phase: Phase
    steps: int = Field(description="How many they have answered.")
    splits: int = Field(description="How many their personal model would replay.")
    created: datetime
    last_seen: datetime


class Admission(Answer):
    token: str
    url: str = Field(description="Opens this participant's study; the token is in its fragment.")


class Simulation(Body):
    participants: int = Field(default=18, ge=1, le=200)
    error_rate: float = Field(default=0.1, ge=0, le=1, description="Of each decision.")
    pace: float = Field(default=0, ge=0, le=10, description="Seconds for each decision.")
    seed: Seed = 0


class Annotations(Answer):
    source: Literal["points", "part_maps", "detector"] = Field(
        description="Photos with no part annotations fall back on the detector's two groups."
    )
    parts: dict[PatchId, list[str]]
