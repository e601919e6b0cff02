import numpy as np
import pytest
from sklearn import metrics

from logitlab.core import InputError, curves
from logitlab.core.analysis.curves import rank


@pytest.mark.parametrize("seed", range(10))
def test_curves_match_scikit_learn_ties_included(seed):
    random = np.random.default_rng(seed)
    truth = random.random(80) < 0.4
    scores = (random.normal(size=80) + truth).round(seed % 3)
    ours = curves(truth, scores)
    false_rate, true_rate, _ = metrics.roc_curve(truth, scores, drop_intermediate=False)
    precision, recall, _ = metrics.precision_recall_curve(truth, scores)
    np.testing.assert_allclose(ours.roc, (false_rate, true_rate))
    np.testing.assert_allclose(ours.precision_recall, (recall[::-1], precision[::-1]))
    assert ours.auc == pytest.approx(metrics.roc_auc_score(truth, scores))
    stack = rank(truth, np.stack([scores, -scores, 0 * scores]))
    assert stack.auc == pytest.approx([ours.auc, 1 - ours.auc, 0.5])


@pytest.mark.parametrize("truth", [[1, 1, 1, 0, 1, 0, 0, 0], [0, 1, 1, 1, 0, 0, 0, 1]])
def test_tied_scores_are_one_threshold(truth):
    tied = curves(truth, [0.75] * 4 + [0.25] * 4)
    np.testing.assert_allclose(tied.roc, [[0, 0.25, 1], [0, 0.75, 1]])
    np.testing.assert_allclose(tied.gain, [[0, 0.5, 1], [0, 0.75, 1]])
    assert tied.auc == 0.75


def test_gain_is_not_lift():
    rising = curves([0, 0, 1, 0, 1, 0, 1, 1], range(8))
    assert rising.gain[1][1:].tolist() == [0.25, 0.5, 0.5, 0.75, 0.75, 1, 1, 1]
    assert rising.lift[1] == pytest.approx([2, 2, 1.333, 1.5, 1.2, 1.333, 1.143, 1], abs=1e-3)
    assert rising.auc == 0.8125


@pytest.mark.parametrize(
    ("truth", "scores"), [([1, 1], [1, 2]), ([0, 1], [1]), ([0, 2], [1, 2]), ([0, 1], [np.nan, 1])]
)
def test_bad_input_is_refused(truth, scores):
    with pytest.raises(InputError):
        curves(truth, scores)
