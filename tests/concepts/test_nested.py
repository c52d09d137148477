import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from yoursprotop.concepts.nested import NestedSplit, fit_gate


def clouds(seed, concepts, each, apart):
    noise = torch.Generator().manual_seed(seed)
    centres = apart * torch.randn(concepts, 1, 128, generator=noise)
    return centres + torch.randn(concepts, each, 128, generator=noise)


@given(st.integers(0, 999), st.integers(2, 5), st.integers(2, 8), st.sampled_from([0, 0.3, 3]))
def test_every_labelled_patch_goes_to_its_own_child(seed, concepts, each, apart):
    patches = clouds(seed, concepts, each, apart)
    gate = fit_gate(list(patches), tuple(range(concepts)), NestedSplit())
    assert (gate(patches).argmax(dim=-1) == torch.arange(concepts)[:, None]).all()


def test_the_gate_does_not_depend_on_the_size_of_the_features():
    patches = clouds(0, 2, 20, 0.5)
    small, large = (
        fit_gate(list(scale * patches[:, :5] + scale), (0, 1), NestedSplit())(
            scale * patches + scale
        )
        for scale in (0.01, 100)
    )
    torch.testing.assert_close(small, large, atol=1e-3, rtol=0)


def test_a_wrong_label_misplaces_fewer_patches_than_under_a_gate_that_fits_it_exactly():
    def misplaced(settings):
        wrong = 0
        for seed in range(20):
            first, second = clouds(seed, 2, 50, 0.4)
            gate = fit_gate([first[:4], torch.cat([first[4:5], second[:5]])], (0, 1), settings)
            wrong += gate(first[5:]).argmax(dim=1).sum() + gate(second[5:]).argmin(dim=1).sum()
        return wrong

    assert misplaced(NestedSplit()) < misplaced(NestedSplit(ridges=(0.01,)))


def test_concepts_that_look_the_same_share_the_parent_evenly():
    gate = fit_gate([torch.ones(2, 8), torch.ones(2, 8)], (0, 1), NestedSplit())
    assert gate(torch.ones(8)).tolist() == pytest.approx([0.5, 0.5])
