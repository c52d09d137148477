import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.planted import CELLS, MIXED, PHOTOS, WIDTH, planted, true_labels
from yoursprotop.concepts import editing
from yoursprotop.concepts.index import Index
from yoursprotop.concepts.paper import PaperSplit
from yoursprotop.concepts.postings import Postings
from yoursprotop.concepts.splitting import SplitSettings, can_split, split
from yoursprotop.net.edits import Edit
from yoursprotop.net.formats import load_edits, save_edits
from yoursprotop.net.head import Gate, Siblings, Softmax


def dense_by_hand(head, features):
    """Each id's activation on each patch, from the definition, in float64."""
    patches = features.flatten(0, 1).double()

    def shares(softmax):
        logits = patches @ softmax.kernels.double().T + softmax.biases
        return dict(zip(softmax.ids, logits.softmax(dim=1).T, strict=True))

    found = shares(head.root)
    for branch in head.branches:
        if isinstance(branch, Gate):
            found |= {i: found[branch.parent] * s for i, s in shares(branch.children).items()}
        else:
            found[branch.id] = torch.stack([found[i] for i in branch.members]).amax(dim=0)
    return found


def assert_equals_dense(index):
    forward = index.head.activations(index.features).flatten(0, 1)
    scores = torch.zeros_like(index.scores, dtype=torch.double)
    clear = torch.ones(PHOTOS, dtype=torch.bool)
    for prototype, expected in dense_by_hand(index.head, index.features).items():
        postings = index.postings[prototype]
        assert len(postings.patches.unique()) == len(postings)
        listed = torch.zeros(len(expected)).index_put((postings.patches,), postings.activations)
        off_the_cutoff = (expected - 0.1).abs() > 1e-4
        difference = (listed - expected * (expected >= 0.1)).abs()
        assert difference[off_the_cutoff].max() < 1e-4
        assert (forward[:, prototype] - expected).abs().max() < 1e-4
        pooled = expected.view(PHOTOS, CELLS).amax(dim=1)
        scores += (pooled * (pooled >= 0.1))[:, None] * index.head.weights[prototype]
        clear &= (pooled - 0.1).abs() > 1e-4
    assert torch.allclose(index.scores[clear].double(), scores[clear], atol=1e-3)


def random_edit(index, data):
    prototypes = [one for one in index.head.listed if len(index.postings[one]) >= 6]
    kind = data.draw(st.sampled_from(["nested", "paper", "paper", "merge", "remove"]))
    if kind in ("nested", "paper"):
        prototypes = [one for one in prototypes if can_split(index, one, kind)]
    if len(prototypes) < 2:
        return Edit(), index
    first, second = data.draw(st.permutations(prototypes))[:2]
    if kind == "merge":
        return editing.merge(index, [first, second])
    if kind == "remove":
        return editing.remove(index, first)
    names = data.draw(st.sampled_from([list("AABB"), list("AABBCC"), [*"AABB", "other"]]))
    patches = data.draw(st.permutations(index.postings[first].patches.tolist()[:12]))
    quick = SplitSettings(kind, paper=PaperSplit(rate=3e-3, most_steps=30))
    done = split(index, first, dict(zip(patches, names, strict=False)), quick)
    return done.edit, done.index


@settings(max_examples=25)
@given(st.data(), st.sampled_from([4.0, 20.0, 60.0]))
def test_after_any_sequence_of_edits_the_index_equals_a_dense_pass(data, temperature):
    index = planted(temperature=temperature)
    for _ in range(data.draw(st.integers(1, 8))):
        _, index = random_edit(index, data)
        assert_equals_dense(index)


@settings(max_examples=10)
@given(st.data())
def test_saved_edits_replay_to_the_same_model(tmp_path_factory, index, data):
    edits, last = [], index
    for _ in range(4):
        edit, last = random_edit(last, data)
        edits.append(edit)
    file = tmp_path_factory.mktemp("version") / "version.safetensors"
    save_edits(file, "parent", edits)
    parent, loaded = load_edits(file)
    for edit in loaded:
        index = index.after(edit)
    assert parent == "parent"
    assert index.head.listed == last.head.listed
    assert torch.equal(index.head.weights, last.head.weights)
    assert torch.equal(index.scores, last.scores)


@pytest.mark.parametrize("scale", [0.0, -3.0, 30.0])
def test_the_index_survives_siblings_that_drop_or_seize_all_the_mass(scale):
    index = planted(temperature=60.0)
    kernels = scale * index.head.root.only(MIXED).kernels.repeat(2, 1)
    siblings = Softmax(index.head.new_ids(2), kernels, torch.zeros(2))
    assert_equals_dense(index.after(Edit(Siblings(MIXED, siblings))))


def test_a_hundred_paper_edits_do_not_drift():
    index, noise = planted(temperature=8.0), torch.Generator().manual_seed(0)
    for _ in range(100):
        parent = index.head.root.ids[0]
        old = index.head.root.only(parent)
        kernels = old.kernels + 0.02 * torch.randn(1, WIDTH, generator=noise)
        index = index.after(
            Edit(Siblings(parent, Softmax(index.head.new_ids(1), kernels, old.biases)))
        )
    assert_equals_dense(index)


def test_a_gallery_has_each_photos_strongest_patch_strongest_first(index):
    expected = dense_by_hand(index.head, index.features)[2].view(PHOTOS, CELLS).amax(dim=1)
    peaks = index.postings[2].peaks
    assert sorted(peaks.photos.tolist()) == (expected >= 0.1).nonzero()[:, 0].tolist()
    assert torch.allclose(peaks.activations.double(), expected[peaks.photos], atol=1e-5)
    assert (peaks.activations.diff() <= 0).all()


def test_an_edit_applies_to_photos_that_it_was_not_made_on(index):
    done = split(index, MIXED, true_labels(), SplitSettings("paper"))
    assert_equals_dense(
        Index.build(index.head, index.features.flip(0), index.labels).after(done.edit)
    )


@given(st.dictionaries(st.integers(0, 30), st.sampled_from([0.25, 0.5, 1.0])))
def test_among_equal_peaks_the_earlier_patch_comes_first(entries):
    patches = torch.tensor(list(entries), dtype=torch.long)
    peaks = Postings(patches, torch.tensor(list(entries.values())), cells=4).peaks
    expected = {}
    for patch in sorted(entries, key=lambda patch: (-entries[patch], patch)):
        expected.setdefault(patch // 4, patch)
    assert peaks.patches.tolist() == list(expected.values())
