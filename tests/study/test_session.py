from dataclasses import replace
from itertools import pairwise
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from yoursprotop.errors import BadInput, Conflict
from yoursprotop.labels import obstacle
from yoursprotop.study.plan import CHECK_OPTIONS, Plan
from yoursprotop.study.session import MOST_DRAFTS, Session

plans = st.builds(
    Plan,
    seed=st.text(max_size=4),
    galleries=st.integers(1, 4).map(lambda n: {p: range(10 * p, 10 * p + 5) for p in range(n)}),
    checks=st.sampled_from([0, 2, 5]),
    controls=st.integers(0, 3),
)
OUTCOMES = [{}, {"A": [1], "B": []}, {"A": [1], "B": [2]}]


def answer(session, random):
    task = session.task
    if task.kind == "label":
        gallery = session.plan.galleries[task.subject]
        return {str(patch): random.choice(["A", "B", "A", "B", "other"]) for patch in gallery}
    if task.kind == "check":
        return random.choice([*CHECK_OPTIONS, *[session.plan.expected(task.subject)] * 20])
    options = {"judge": ["inconsistent"] * 3 + ["consistent"], "compare": [True, False]}
    return random.choice(options.get(task.kind, [True]))


def walk(plan, random):
    """Every state of one session, whose splits end in any order and at any time."""
    session = Session(plan)
    for _ in range(200):
        yield session
        if session.task.kind == "done":
            return
        pending = [key for key in session.splits if key not in session.ended]
        if pending and (session.task.kind == "waiting" or random.random() < 0.3):
            ended = {**session.ended, random.choice(pending): random.choice(OUTCOMES)}
            session = replace(session, ended=ended)
        else:
            session = session.after(answer(session, random), warn=random.random() < 0.5)
    raise AssertionError("The session does not end.")


@given(plans, st.integers().map(Random))
def test_every_session_ends_having_asked_each_question_once_and_in_phases(plan, random):
    *_, last = walk(plan, random)
    tasks = [one.task for one in last.given if not one.draft]
    assert len(set(tasks)) == len(tasks)
    if last.status == "failed_checks":
        assert sum(not last.passed(one) for one in last.given if one.task.kind == "check") == 2
        return
    assert last.status == "completed"
    assert sum(task.kind == "check" for task in tasks) == plan.checks
    verdicts = {task.subject: last.answers[task] for task in tasks if task.kind == "judge"}
    assert verdicts.keys() == plan.galleries.keys()
    assert last.labelled.keys() == {p for p, said in verdicts.items() if said == "inconsistent"}
    splittable = {p for p, labels in last.labelled.items() if not obstacle(labels)}
    assert {p for p, control in last.splits if not control} == splittable
    assert sum(control for _, control in last.splits) == min(plan.controls, len(splittable))
    compared = [(t.subject, t.control, t.concept) for t in tasks if t.kind == "compare"]
    made = [(*key, c) for key, galleries in last.ended.items() for c in galleries if galleries[c]]
    assert sorted(compared) == sorted(made)
    assert all(task.kind == "compare" for task in tasks[len(tasks) - len(compared) :])


@given(plans, st.integers().map(Random))
def test_a_question_stays_until_it_is_answered_and_progress_never_falls(plan, random):
    states = list(walk(plan, random))
    for before, after in pairwise(states):
        assert after.progress.fraction >= before.progress.fraction
        assert before.splits.items() <= after.splits.items()
        if len(after.given) == len(before.given) and before.task.kind != "waiting":
            assert after.task == before.task


@given(plans, st.integers().map(Random))
def test_no_step_takes_an_answer_of_the_wrong_shape(plan, random):
    for session in walk(plan, random):
        for wrong in ("", "A", {}, {"0": "A"}):
            with pytest.raises((BadInput, Conflict)):
                session.after(wrong)


@given(st.text(max_size=4), st.lists(st.sampled_from(["A", "B", "other"]), max_size=6))
def test_a_control_has_the_same_labels_in_another_grouping(seed, more):
    labels = dict(enumerate(["A", "A", "B", "B", *more]))
    scrambled = Plan(seed, {}).scrambled(0, labels)
    swapped = {patch: {"A": "B", "B": "A"}.get(label, label) for patch, label in labels.items()}
    assert scrambled.keys() == labels.keys()
    assert sorted(scrambled.values()) == sorted(labels.values())
    assert scrambled not in (labels, swapped)


def test_warnings_about_one_gallery_come_to_an_end():
    session = Session(Plan("", {0: range(4)})).after(True).after(True).after("inconsistent")
    for _ in range(MOST_DRAFTS + 1):
        session = session.after(dict.fromkeys("0123", "A"), warn=True)
    assert session.status == "completed"
