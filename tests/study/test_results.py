"""Three people and two prototypes of four patches, worked by hand.

| | Prototype 1 | Its comparisons | Prototype 2 | Its comparisons |
|---|---|---|---|---|
| The detector | AABB | | not flagged | |
| Ada | AABB | yes, yes | AABB | yes, no |
| Bob | BBAA | yes, no | consistent | |
| Cy | ABAB | no, no | AAAo | cannot be split |
"""

from dataclasses import replace
from itertools import permutations
from statistics import fmean, stdev

import numpy as np
import pytest
from pytest import approx

from yoursprotop.schemas.studies import Annotations, Simulation
from yoursprotop.schemas.studies_materials import Material, Tile
from yoursprotop.spreadsheet import as_csv
from yoursprotop.study import exports
from yoursprotop.study.agreement import agreement, chance, coded, majority
from yoursprotop.study.estimates import Bootstrap
from yoursprotop.study.plan import Plan
from yoursprotop.study.results import consensus, results
from yoursprotop.study.session import Given, Session, Task
from yoursprotop.study.simulation import SimulatedParticipant

PATCHES = range(4)


def labels(text):
    return {n: "other" if one == "o" else one for n, one in enumerate(text) if one != "."}


def material(prototype, suggested):
    tiles = [Tile(id=n, photo=f"{n}.jpg", digest="", corner=(0, 0)) for n in PATCHES]
    return Material(prototype=prototype, inconsistency=0, suggested=labels(suggested), tiles=tiles)


def session(*galleries, control=()):
    """Each screen takes six seconds."""
    given = []
    for prototype, (text, *votes) in enumerate(galleries, start=1):
        given.append((Task("judge", prototype), "inconsistent" if text else "consistent"))
        if text:
            given.append((Task("label", prototype), {str(n): v for n, v in labels(text).items()}))
        given += [(Task("compare", prototype, "AB"[n]), vote) for n, vote in enumerate(votes)]
    given += [(Task("compare", 1, "AB"[n], True), vote) for n, vote in enumerate(control)]
    plan = Plan("", {1: PATCHES, 2: PATCHES}, controls=1)
    return Session(plan, [Given(task, value, seconds=6) for task, value in given])


MATERIALS = [material(1, "AABB"), material(2, "")]
PEOPLE = [
    session(("AABB", True, True), ("AABB", True, False), control=(True, False)),
    session(("BBAA", True, False), ("",), control=(False, False)),
    session(("ABAB", False, False), ("AAAo",)),
]


@pytest.fixture(scope="module")
def table():
    return results(MATERIALS, PEOPLE, 4, "people")


def test_shares_are_averaged_over_participants(table):
    assert table.inconsistent.values == [1, 0.5, 1]
    assert (table.inconsistent.mean, table.inconsistent.std) == approx((5 / 6, 12**-0.5))
    assert table.more_consistent.values == [0.75, 0.5, 0]
    assert table.more_consistent.mean == approx(5 / 12)
    assert [one.inconsistent.mean for one in table.prototypes] == approx([1, 2 / 3])
    assert [one.more_consistent.mean for one in table.prototypes] == approx([0.5, 0.5])


def test_effort_counts_each_label_and_no_control(table):
    assert table.measures.decisions.values == [14, 8, 12]
    assert table.minutes == approx((8 + 5 + 6) * 6 / 60 / 3)


def test_a_break_counts_for_no_more_than_the_longest_gap():
    first, *rest = PEOPLE[1].given
    rested = replace(PEOPLE[1], given=[replace(first, seconds=86400), *rest])
    found = results(MATERIALS, [rested], 1, "people", longest_gap=1800)
    assert found.minutes == approx(30 + 4 * 6 / 60)
    assert found.prototypes[0].minutes.mean == approx(30 + 3 * 6 / 60)


def test_one_pair_has_no_spread_and_no_interval(table):
    users = table.prototypes[1].agreement_users
    assert users.observed.mean == 0.5
    for one in (users.observed, users.corrected):
        assert (one.std, one.low, one.high) == (None, None, None)


def test_the_interval_over_pairs_resamples_people(table):
    # Ada with Bob alone gives 1, and Cy with either 1/2; each is a quarter of the draws or more.
    three = table.prototypes[0].agreement_users.observed
    assert (three.low, three.high) == approx((0.5, 1))
    # Where a pair's value is the mean of its people's, the interval is that of their mean.
    own = np.arange(400) % 10
    sums, margin = (own[:, None] + own) / 2, 1.96 * own.std(ddof=1) / 20
    found = Bootstrap(400).mean_over_pairs(sums, np.ones_like(sums)).estimate
    assert (found.low, found.high) == approx((4.5 - margin, 4.5 + margin), abs=0.03)


def test_agreement_between_users_is_averaged_over_pairs(table):
    # Prototype 1: Ada and Bob 1, Ada and Cy 1/2, Bob and Cy 1/2. Prototype 2: Ada and Cy 1/2.
    # Two of the six deals of AABB agree fully with AABB and four by half; AAAo always by half.
    users = table.measures.agreement_users
    assert table.agreement_users == approx(5 / 8)
    assert users.observed.values == approx([2 / 3, 3 / 4, 1 / 2])
    assert users.chance == approx((3 * 2 / 3 + 1 / 2) / 4)
    assert users.corrected.mean == approx(0)


def test_agreement_with_the_detector_leaves_out_what_it_does_not_flag(table):
    heuristic = table.measures.agreement_heuristic
    assert heuristic.observed.values == [1, 1, 0.5]
    assert (table.agreement_heuristic, heuristic.chance) == approx((5 / 6, 2 / 3))
    assert heuristic.corrected.mean == approx(1 / 2)
    assert table.prototypes[1].agreement_heuristic.observed.mean is None


def test_controls_are_set_against_the_same_prototypes_real_splits(table):
    assert (table.control.real.values, table.control.shuffled.values) == ([1, 0.5], [0.5, 0])
    assert table.control.difference.mean == 0.5


def test_the_table_reads_like_the_papers(table):
    row = "| Birds | 83.3% ± 28.9% | 41.7% ± 38.2% | 62% | 83% | 0:38 | 11.3 |"
    assert exports.as_markdown("Birds", table).splitlines()[2] == row
    empty = results(MATERIALS, [], 0, "people")
    assert exports.as_latex("x", empty).count("n/a") == 6


def test_coin_flips_agree_with_two_cliques_of_two_on_69_percent():
    flips = [labels(f"{n:04b}".translate(str.maketrans("01", "AB"))) for n in range(16)]
    assert agreement(coded(flips, PATCHES), coded([labels("AABB")], PATCHES)).mean() == 11 / 16


@pytest.mark.parametrize(("mine", "theirs"), [("AAABBo", "ABooBB"), ("ABBBoA", "A.AB.B")])
def test_chance_is_the_mean_over_every_permutation(mine, theirs):
    def matched(deal):
        same = [
            sum(a == b for a, b in zip(way, theirs, strict=True))
            for way in (deal, deal.translate(str.maketrans("AB", "BA")))
        ]
        return max(same) / len(labels(theirs))

    expected = fmean(matched("".join(deal)) for deal in permutations(mine))
    codes = (coded([labels(one)], range(6)) for one in (mine, theirs))
    assert chance(*codes).item() == approx(expected)


def test_a_large_samples_interval_is_the_normal_one():
    values = [n % 10 for n in range(400)]
    found, margin = Bootstrap(400).mean(values).estimate, 1.96 * stdev(values) / 20
    assert (found.low, found.high) == approx((4.5 - margin, 4.5 + margin), abs=0.03)
    assert Bootstrap(1).mean([1]).estimate.low is None


def test_the_majority_is_taken_after_matching_names_and_a_tie_has_no_label():
    assert majority([labels("AABB"), labels("BBAo")], PATCHES) == labels("AAB.")
    assert consensus(MATERIALS, PEOPLE) == {1: labels("AABB")}


@pytest.mark.parametrize("text", ["=1", "+1", "-1", "@x", " =1", "\t1", "\r=1"])
def test_a_spreadsheet_is_given_no_formula(text):
    _, row = as_csv(exports.Column, [[exports.Column(column=text, meaning=None)]])
    assert row.startswith("\"'")


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("x;=1+1;y", "x;'=1+1;y"),
        ("x\t+1\n@y\r-1", "x\t'+1\n'@y\r'-1"),
        ('x; "=1', 'x;\' ""=1'),
        ("a-b;c", "a-b;c"),
    ],
)
def test_text_is_quoted_and_holds_no_formula_under_another_separator(text, written):
    _, row = as_csv(exports.Column, [[exports.Column(column=text, meaning="m")]])
    assert row == f'"{written}","m"\r\n'


def test_a_simulated_participant_sorts_by_parts_and_errs_as_often_as_asked():
    parts = {0: ["wing"], 1: ["wing", "eye"], 2: ["wing"], 3: ["leg"], 4: ["leg"], 5: ["tail"]}
    annotations = Annotations(source="points", parts=parts)
    patches = [{"id": str(patch)} for patch in parts]
    careful = SimulatedParticipant(annotations, Simulation(error_rate=0), 0)
    sorting = careful.answer({"kind": "label", "patches": patches})
    assert list(sorting.values()) == list(labels("AAABBo").values())
    assert careful.answer({"kind": "compare", "before": patches, "patches": patches[:3]}) is True
    sloppy = SimulatedParticipant(annotations, Simulation(error_rate=0.25), 0)
    verdicts = [sloppy.answer({"kind": "judge", "patches": patches}) for _ in range(2000)]
    assert verdicts.count("consistent") / 2000 == approx(0.25, abs=0.03)
