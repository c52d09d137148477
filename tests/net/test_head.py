import math

import pytest
import torch

from yoursprotop.concepts.explanation import predict
from yoursprotop.net.head import ABSTAIN, Head, decide

# Identity kernels, so that the features are the logits.
WEIGHTS = torch.tensor([[2.0, 0.0], [1.0, 3.0], [0.0, 0.0]])
HEAD = Head.flat(torch.eye(3), torch.zeros(3), WEIGHTS)


def photo(*patches):
    return torch.tensor([[math.log(share) for share in patch] for patch in patches])


def test_scores_pool_the_strongest_patch_and_ignore_what_is_under_the_cutoff():
    features = photo((0.6, 0.05, 0.35), (0.2, 0.09, 0.71))
    assert HEAD.scores(features[None])[0].tolist() == pytest.approx([1.2, 0.0])


def test_the_evidence_adds_up_to_the_score_and_points_at_the_patch():
    sink = (0.01, 0.01, 0.98)
    found = predict(HEAD, ["cat", "dog"], photo(sink, (0.8, 0.1, 0.1), sink, (0.2, 0.5, 0.3)))
    assert (found.label, found.runner_up.label) == ("cat", "dog")
    assert [item.contribution for item in found.evidence] == pytest.approx([1.6, 0.5])
    assert (found.score, found.runner_up.score) == pytest.approx((2.1, 1.5))
    assert found.evidence[0].box == tuple(edge / 224 for edge in (152, 40, 184, 72))


def test_the_model_abstains_when_no_class_has_evidence():
    features = photo(*[(0.05, 0.05, 0.9)] * 4)
    found = predict(HEAD, ["cat", "dog"], features)
    assert (found.label, found.score, found.evidence, found.runner_up) == (None, 0, [], None)
    assert decide(HEAD.scores(features[None])).tolist() == [ABSTAIN]


def test_a_class_bias_counts_in_the_score_and_can_answer_with_no_evidence():
    head = Head.flat(torch.eye(3), torch.zeros(3), WEIGHTS, torch.tensor([-0.5, 0.9]))
    features = photo(*[(0.6, 0.05, 0.35)] * 4)
    found = predict(head, ["cat", "dog"], features)
    assert head.scores(features).tolist() == pytest.approx([0.7, 0.9])
    assert (found.label, found.evidence, found.runner_up.label) == ("dog", [], "cat")
    assert (found.score, found.bias) == pytest.approx((0.9, 0.9))
    assert (found.runner_up.score, found.runner_up.bias) == pytest.approx((0.7, -0.5))
    assert predict(head, ["cat", "dog"], photo(*[(0.2, 0.05, 0.75)] * 4)).runner_up is None


def test_chosen_classes_keep_their_weights_and_biases_and_a_new_one_has_neither():
    head = Head.flat(torch.eye(3), torch.zeros(3), WEIGHTS, torch.tensor([0.25, 0.5]))
    chosen = head.for_classes([1, None, 0])
    assert chosen.weights.tolist() == [[0, 0, 2], [3, 0, 1], [0, 0, 0]]
    assert chosen.class_biases.tolist() == [0.5, 0, 0.25]
