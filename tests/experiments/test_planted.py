"""Only prototype 0 is mixed, and no other's patches show a part, so each score is known."""

from collections import Counter

import pytest
from pytest import approx

from tests.planted import MIXED, PROTOTYPES, concept_of, planted
from yoursprotop.concepts.splitting import SplitSettings, split
from yoursprotop.errors import BadInput
from yoursprotop.experiments.figure2 import figure2
from yoursprotop.experiments.figure4 import figure4
from yoursprotop.experiments.figure5 import figure5
from yoursprotop.experiments.figures6to8 import figure6, figure8
from yoursprotop.experiments.runs import METHODS, Dataset
from yoursprotop.experiments.table1 import table1

GALLERY = planted().postings[MIXED].gallery.patches.tolist()
SIZES = sorted(Counter(map(concept_of, GALLERY)).values(), reverse=True)


@pytest.fixture
def dataset(pipnet):
    return Dataset.of_model("planted", pipnet, seeds=1)


def test_table_1_scores_the_split_prototypes_and_the_whole_model(dataset):
    before, paper, nested, *published = table1([dataset], splits=1).rows
    mixed = SIZES[0] / 10
    assert (before.split_purity, before.model_purity) == approx((mixed, mixed / PROTOTYPES))
    assert before.split_pattern_purity == approx(1 / 3)
    for row in (paper, nested):
        assert (row.splits, row.split_purity, row.split_pattern_purity) == (1, 1, 1)
        assert row.split_purity_change == approx(1 - mixed)
        assert row.model_purity == approx(2 / (PROTOTYPES + 1))
    assert (published[-1].method, published[-1].split_purity) == ("YoursProtoP C", 0.9)


@pytest.mark.parametrize("method", METHODS)
def test_accuracy_after_a_split_is_that_of_a_dense_pass(dataset, method):
    first = dataset.runs[0].open()
    found = first.flagged()[0]
    head = split(first.index, found.prototype, found.labels, SplitSettings(method)).index.head
    right = head.scores(first.test.features).argmax(dim=1) == first.test.labels
    (after,) = first.split([found], method, seed=0)
    assert after.accuracy == approx(right.float().mean().item())
    assert after.accuracy != first.accuracy


def test_a_pipnet_keeps_its_head_and_seeds_vary_its_splits(pipnet):
    dataset = Dataset.of_model("planted", pipnet, seeds=2)
    kernels = []
    for run in dataset.runs:
        first = run.open()
        assert first.index.head.root.kernels.equal(pipnet.first_head.root.kernels)
        (after,) = first.split(first.flagged()[:1], "paper", run.seed)
        kernels.append(after.index.head.root.kernels)
    assert not kernels[0].equal(kernels[1])
    assert "2 seeds, of the splits alone" in dataset.description


def test_figure_4_flags_the_mixture_until_q_passes_its_second_concept(dataset):
    rows = figure4([dataset]).rows
    assert [row.flagged for row in rows[1:]] == [q <= SIZES[1] for q in (2, 3, 4, 5)]
    # Two concepts share the kernel's unit length, and each adds 1.2 of its own and some noise.
    assert rows[1].dissimilarity == approx(1 - 1 / (1 + 1.2**2 + 256 * 0.02**2), abs=0.04)
    assert rows[-1].dissimilarity is None


def test_figure_5_ends_where_the_mixed_prototypes_do(dataset):
    rows = figure5([dataset], splits=30).rows
    assert [(row.method, row.splits) for row in rows] == [("paper", 1), ("nested", 1)]
    for row in rows:
        assert (row.pattern_purity_before, row.pattern_purity) == approx((1 / 3, 1))


def test_the_sheets_mark_the_labelled_patches(dataset):
    mixed, *pure = figure2([dataset]).rows
    assert (mixed.kind, mixed.prototype, mixed.labelled) == ("Inconsistent", MIXED, sum(SIZES[:2]))
    assert [(row.kind, row.labelled) for row in pure] == [("Consistent", 0)] * 5

    result = figure6([dataset])
    assert [row.pattern_purity for row in result.rows] == approx([1 / 3, 1, 1, 1, 1])
    (sheet,) = result.figures.values()
    marks = [text for text in sheet.axes[0].texts if text.get_text() in ("A", "B")]
    on_parent = [text.get_text() for text in marks if text.get_position()[1] < 2]
    assert Counter(on_parent) == {"A": SIZES[0], "B": SIZES[1]}


def test_a_sheet_of_splits_that_were_never_made_is_refused(dataset):
    with pytest.raises(BadInput, match="starts at split 6, but only 1 "):
        figure8([dataset])
