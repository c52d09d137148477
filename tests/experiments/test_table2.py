"""The three people of tests/study/test_results.py, exported and read back."""

import csv
import json
from dataclasses import replace

import pytest
from pytest import approx

from tests.study.test_results import MATERIALS, PEOPLE
from yoursprotop.errors import BadInput
from yoursprotop.experiments.answers import Export
from yoursprotop.experiments.table2 import table2
from yoursprotop.spreadsheet import as_csv
from yoursprotop.study import exports
from yoursprotop.study.results import results
from yoursprotop.study.session import Given, Task


def decisions():
    ended = {(p, control): {"A": [0], "B": [1]} for p in (1, 2) for control in (False, True)}
    draft = Given(Task("label", 1), dict.fromkeys("0123", "A"), draft=True, seconds=4.5)
    check = Given(Task("check"), "Star", seconds=9)
    ada, bob, cy = PEOPLE
    ada = replace(ada, given=[check, ada.given[0], draft, *ada.given[1:]])
    people = {"ada": ada, "bob": bob, "cy": cy, "left": replace(cy, given=cy.given[:2])}
    materials = {one.prototype: one for one in MATERIALS}
    for name, session in people.items():
        status = "abandoned" if name == "left" else "completed"
        who = {"participant": name, "cohort": "simulated", "status": status}
        yield from exports.decisions(who, replace(session, ended=ended), materials)


@pytest.fixture
def answers(tmp_path):
    path = tmp_path / "answers.csv"
    path.write_text("".join(as_csv(exports.Decision, [decisions()])), newline="")
    return path


def test_the_export_gives_the_table_that_was_worked_by_hand(answers):
    ours, *published = table2([answers]).rows
    assert (ours.cohort, ours.completed) == ("simulated", 3)
    assert (ours.inconsistent, ours.inconsistent_std) == approx((5 / 6, 12**-0.5))
    assert (ours.more_consistent, ours.agreement_users) == approx((5 / 12, 5 / 8))
    assert (ours.agreement_heuristic, ours.decisions) == approx((5 / 6, 34 / 3))
    assert ours.minutes == approx(((8 + 5 + 6) * 6 + 4.5) / 60 / 3)
    assert (
        ours.chance_users == results(MATERIALS, PEOPLE, 4, "people").measures.agreement_users.chance
    )
    assert [row.decisions for row in published] == [120.4, 113.2, 95.2]


def test_a_spreadsheet_s_spelling_and_order_change_nothing(answers, tmp_path):
    head, *rows = csv.reader(answers.read_text().splitlines())
    spelled = {"true": "TRUE", "false": "FALSE", "4.5": "4,5"}
    with (tmp_path / "saved.csv").open("w", encoding="utf-8-sig", newline="") as saved:
        rows = sorted(
            ([spelled.get(cell, cell) for cell in row] for row in rows), key=lambda r: r[7]
        )
        csv.writer(saved, delimiter=";").writerows([["Our study"], head, *rows])
    first, second = (table2([file]).rows[0] for file in (answers, tmp_path / "saved.csv"))
    assert second.model_dump(exclude={"data"}) == approx(first.model_dump(exclude={"data"}))


def test_the_json_export_brings_its_name_and_its_longest_screen(tmp_path):
    rows = [one.model_dump() for one in decisions()]
    dataset = {"study": "Birds", "protocol": {"abandon_minutes": 0.05}, "answers": rows}
    (tmp_path / "answers.json").write_text(json.dumps(dataset))
    ours = table2([tmp_path / "answers.json"]).rows[0]
    assert (ours.data, ours.minutes) == ("Birds", approx((9 + 5 + 6) * 0.05 / 3))


def edited(number, old, new):
    return lambda lines: [*lines[:number], lines[number].replace(old, new), *lines[number + 1 :]]


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda lines: lines[:1], "nobody who completed"),
        (lambda lines: lines[1:], "no header line with the columns participant"),
        (lambda lines: lines + lines[2:3], "ada has repeated rows in step 2"),
        (lambda lines: lines[:2] + lines[3:], "ada has no judgement of prototype 1"),
        (lambda lines: lines[:8] + lines[9:], "ada has labels missing for prototype 1"),
        (edited(2, "inconsistent", "mixed"), "line 3: the answer 'mixed' is not one of"),
        (edited(2, "completed", "done"), "line 3: status cannot take 'done'"),
        (edited(2, "6.0", "-6.0"), "line 3: seconds cannot take -6.0"),
        (edited(2, ",1,", ",,"), "line 3: a judge row needs its prototype"),
    ],
)
def test_a_damaged_export_is_refused_with_its_cause(answers, damage, cause):
    answers.write_text("\n".join(damage(answers.read_text().splitlines())))
    with pytest.raises(BadInput, match=cause):
        Export.read(answers).results()
