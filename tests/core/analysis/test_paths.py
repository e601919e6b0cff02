"""Coefficient paths against scikit-learn's fit at each strength."""

import numpy as np
import pytest
from scipy.special import softmax
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from logitlab.core import Settings
from logitlab.core.analysis.paths import choose_strength, coefficient_path
from logitlab.core.data.design import prepare
from logitlab.core.solvers.auto import l1_hessian
from tests.core.samples import drawn, scikit_learn, table_of


def path_of(x, y, penalty, on_progress=None, **keywords):
    settings = Settings(target="y", test_share=0, **keywords)
    return coefficient_path(prepare(table_of(x, y), settings), settings, penalty, on_progress)


@pytest.mark.parametrize("penalty", ["l1", "l2"])
@pytest.mark.parametrize("classes", [2, 3])
def test_each_point_is_the_optimum_at_its_strength(penalty, classes):
    x, y = drawn(150, 5, classes)
    path = path_of(x * 10 + 3, y, penalty)
    assert path.weights.shape == (50, 1 if classes == 2 else 3, 6)
    for at in (3, 10, 25, 49):
        model = scikit_learn(150, **{penalty: path.strengths[at]})
        model.fit(StandardScaler().fit_transform(x), y)
        assert path.scaled_weights[at, :, 1:] == pytest.approx(model.coef_, abs=5e-5)
        assert ((path.scaled_weights[at, :, 1:] == 0) == (model.coef_ == 0)).all()
        assert path.weights[at, :, 1:] == pytest.approx(
            model.coef_ / (10 * x.std(axis=0)), abs=1e-5
        )


@pytest.mark.parametrize("classes", [2, 3])
def test_l1_starts_just_where_every_coefficient_is_zero(classes):
    slopes = path_of(*drawn(classes=classes), "l1").weights[..., 1:]
    assert not slopes[0].any()
    assert slopes[1].any()


def test_redundant_terms_share_the_weight_whatever_the_run_was():
    x, y = drawn(terms=1)
    path = path_of(np.hstack([x, x]), y, "l2", solver="sgd", loss="perceptron")
    assert path.design.encoder.term_names == ["intercept", "x0", "x1"]
    assert path.weights[..., 1] == pytest.approx(path.weights[..., 2], abs=1e-4)


@pytest.mark.parametrize("penalty", ["l1", "l2"])
def test_the_choice_is_the_least_held_out_loss(penalty):
    x, y = drawn(100, 12)
    shares = []
    path = path_of(x, y, penalty)
    choice = choose_strength(path, 5, shares.append)
    assert 0 <= choice.simplest < choice.best < 49
    assert choice.log_loss[choice.best] == choice.log_loss.min()
    assert (shares == sorted(shares), shares[-1]) == (True, 1)
    for at in (5, choice.best):
        model = make_pipeline(StandardScaler(), scikit_learn(80, **{penalty: path.strengths[at]}))
        folds = StratifiedKFold(5, shuffle=True, random_state=0)
        expected = -cross_val_score(model, x, y, cv=folds, scoring="neg_log_loss").mean()
        assert choice.log_loss[at] == pytest.approx(expected, abs=1e-4)


def test_progress_can_abandon_the_work():
    with pytest.raises(ZeroDivisionError):
        path_of(*drawn(), "l1", lambda share: 1 / (share - 0.5))


def test_a_path_that_reuses_its_hessians_stays_at_the_optimum(monkeypatch):
    made, make = [], l1_hessian.undamped_hessian
    monkeypatch.setattr(
        l1_hessian, "undamped_hessian", lambda *given: made.append(1) or make(*given)
    )
    x, y = drawn(1500, 20, 6)
    path = path_of(x, y, "l1")
    assert len(made) < 50
    x = np.insert(path.design.train.features, 0, 1, axis=1)
    for strength, weights in zip(path.strengths, path.scaled_weights, strict=True):
        gradient = (softmax(x @ weights.T, axis=1) - np.eye(6)[y]).T @ x / len(y)
        slopes, pull = weights[:, 1:], -gradient[:, 1:] / strength
        assert np.abs(pull).max() < 1 + 1e-3
        assert pull[slopes != 0] == pytest.approx(np.sign(slopes[slopes != 0]), abs=1e-3)
