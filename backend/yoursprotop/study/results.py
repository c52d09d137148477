"""Table 2 of arXiv 2506.05533 from completed sessions, and what their majority would split."""

from collections import Counter
from collections.abc import Container, Iterable, Sequence
from math import inf, nan
from statistics import fmean
from typing import Literal

import numpy as np

from yoursprotop.labels import obstacle
from yoursprotop.schemas.studies import Cohort
from yoursprotop.schemas.studies_materials import Material
from yoursprotop.schemas.studies_results import (
    Agreement,
    ControlResults,
    LabellingOutcomes,
    Measures,
    PrototypeResults,
    StudyResults,
)
from yoursprotop.study.agreement import Codes, agreement, chance, coded, majority
from yoursprotop.study.estimates import Bootstrap, Statistic
from yoursprotop.study.session import Given, Session


def results(
    materials: Sequence[Material],
    completed: Sequence[Session],
    joined: int,
    cohort: Cohort,
    longest_gap: float = inf,
) -> StudyResults:
    """No screen counts for more than `longest_gap` seconds, so one break cannot swamp the time."""
    bootstrap = Bootstrap(len(completed))
    overall = _measures(materials, completed, bootstrap, longest_gap)
    outcomes = Counter(outcome(one, prototype) for one in completed for prototype in one.labelled)
    return StudyResults(
        cohort=cohort,
        participants=joined,
        completed=len(completed),
        inconsistent=overall.inconsistent,
        more_consistent=overall.more_consistent,
        agreement_users=overall.agreement_users.observed.mean,
        agreement_heuristic=overall.agreement_heuristic.observed.mean,
        minutes=overall.minutes.mean,
        decisions=overall.decisions.mean,
        measures=overall,
        prototypes=[
            PrototypeResults(
                prototype=one.prototype, **dict(_measures([one], completed, bootstrap, longest_gap))
            )
            for one in materials
        ],
        control=_control(completed, bootstrap),
        labelling=LabellingOutcomes(
            splittable=outcomes["splittable"],
            revised=outcomes["revised"],
            went_on=outcomes["went_on"],
            failed_splits=sum(not made for one in completed for made in one.ended.values()),
        ),
    )


def consensus(
    materials: Sequence[Material], completed: Sequence[Session]
) -> dict[int, dict[int, str]]:
    """The majority's labels for each prototype that more than half found inconsistent."""
    agreed = {}
    for material in materials:
        labellings = [
            one.labelled[material.prototype]
            for one in completed
            if material.prototype in one.labelled
        ]
        if 2 * len(labellings) > len(completed):
            labels = majority(labellings, [tile.id for tile in material.tiles])
            if not obstacle(labels):
                agreed[material.prototype] = labels
    return agreed


def outcome(session: Session, prototype: int) -> Literal["splittable", "revised", "went_on"]:
    if obstacle(session.labelled[prototype]):
        return "went_on"
    return "revised" if session.drafts(prototype) else "splittable"


def is_decision(given: Given) -> bool:
    """Whether Table 2 counts it."""
    return _is_work(given) and not given.draft


def _is_work(given: Given) -> bool:
    return given.task.kind in ("judge", "label", "compare") and not given.task.control


def _measures(
    materials: Sequence[Material],
    sessions: Sequence[Session],
    bootstrap: Bootstrap,
    longest_gap: float,
) -> Measures:
    prototypes = {one.prototype for one in materials}
    work = [
        [given for given in one.given if _is_work(given) and given.task.subject in prototypes]
        for one in sessions
    ]
    inconsistent = [
        _share(given.value == "inconsistent" for given in own if given.task.kind == "judge")
        for own in work
    ]
    decisions = [sum(len(one.labels) or 1 for one in own if is_decision(one)) for own in work]
    minutes = [sum(min(one.seconds, longest_gap) for one in own) / 60 for own in work]
    return Measures(
        inconsistent=bootstrap.mean(inconsistent).estimate,
        more_consistent=bootstrap.mean([_approval(one, prototypes) for one in sessions]).estimate,
        agreement_users=_between_users(materials, sessions, bootstrap),
        agreement_heuristic=_with_heuristic(materials, sessions, bootstrap),
        minutes=bootstrap.mean(minutes).estimate,
        decisions=bootstrap.mean(decisions).estimate,
    )


def _between_users(
    materials: Sequence[Material], sessions: Sequence[Session], bootstrap: Bootstrap
) -> Agreement:
    observed, expected, counts = np.zeros((3, len(sessions), len(sessions)))
    for material in materials:
        who, codes = _labellers(material, sessions)
        if who:
            pairs = np.ix_(who, who)
            observed[pairs] += agreement(codes, codes)
            expected[pairs] += chance(codes, codes)
            counts[pairs] += 1
    return _corrected(*(bootstrap.mean_over_pairs(sums, counts) for sums in (observed, expected)))


def _with_heuristic(
    materials: Sequence[Material], sessions: Sequence[Session], bootstrap: Bootstrap
) -> Agreement:
    observed, expected, counts = np.zeros((3, len(sessions)))
    for material in materials:
        who, codes = _labellers(material, sessions)
        if who and material.suggested:
            suggested = coded([material.suggested], [tile.id for tile in material.tiles])
            observed[who] += agreement(codes, suggested)[:, 0]
            expected[who] += chance(codes, suggested)[:, 0]
            counts[who] += 1
    return _corrected(*(bootstrap.mean_of_ratios(sums, counts) for sums in (observed, expected)))


def _labellers(material: Material, sessions: Sequence[Session]) -> tuple[list[int], Codes]:
    who = [n for n, one in enumerate(sessions) if material.prototype in one.labelled]
    labellings = [sessions[n].labelled[material.prototype] for n in who]
    return who, coded(labellings, [tile.id for tile in material.tiles])


def _corrected(observed: Statistic, expected: Statistic) -> Agreement:
    corrected = observed.beyond(expected).estimate
    return Agreement(observed=observed.estimate, chance=expected.mean, corrected=corrected)


def _control(sessions: Sequence[Session], bootstrap: Bootstrap) -> ControlResults | None:
    if not any(one.plan.controls for one in sessions):
        return None
    real, shuffled = np.zeros((2, len(sessions)))
    for n, one in enumerate(sessions):
        seen = {(task.subject, task.control) for task in one.answers if task.kind == "compare"}
        both = {prototype for prototype, control in seen if (prototype, not control) in seen}
        real[n], shuffled[n] = _approval(one, both), _approval(one, both, control=True)
    return ControlResults(
        real=bootstrap.mean(real).estimate,
        shuffled=bootstrap.mean(shuffled).estimate,
        difference=bootstrap.mean(real - shuffled).estimate,
    )


def _approval(session: Session, prototypes: Container[int], control: bool = False) -> float:
    return _share(
        value is True
        for task, value in session.answers.items()
        if task.kind == "compare" and task.control == control and task.subject in prototypes
    )


def _share(votes: Iterable[bool]) -> float:
    cast = list(votes)
    return fmean(cast) if cast else nan
