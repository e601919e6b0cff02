"""The optimum and its errors, in spite of extreme cells and nearly collinear columns."""

import numpy as np
import pytest
import statsmodels.api as sm
from sklearn.exceptions import ConvergenceWarning

from logitlab.core import LogisticClassifier, Settings, infer, train
from logitlab.core.model.hessian_factor import factor_hessian
from tests.core.samples import drawn, objective_of, scikit_learn, table_of

pytestmark = pytest.mark.filterwarnings("error::sklearn.exceptions.ConvergenceWarning")
ALL_ROWS = Settings(target="y", test_share=0)


def oracle(x, y):
    """statsmodels' estimates and errors, a row for each class but the first."""
    fit = sm.MNLogit(y, sm.add_constant(x)).fit(disp=0, tol=1e-11, ridge_factor=0)
    return fit.params.T, fit.bse.T


def log_odds_weights(model):
    weights = np.column_stack([model.intercept_, model.coef_])
    return weights if len(weights) == 1 else weights[1:] - weights[0]


def with_extreme_rows(x, y, size, count=1):
    """The new rows have the class that the others predict, so they add nothing to the loss."""
    rows = x[:count].copy()
    rows[:, 0] = size
    labels = scikit_learn(len(y)).fit(x, y).predict(rows)
    return np.insert(x, len(x) // 3, rows, axis=0), np.insert(y, len(x) // 3, labels)


@pytest.mark.parametrize("seed", range(30))
def test_extreme_cells_on_the_side_of_their_class_change_nothing(seed):
    random = np.random.default_rng(seed)
    x, y = drawn(200, 1 + seed % 3, 2 + (seed % 4 == 3), seed, strength=2)
    if seed % 5 == 0:
        x[:, 0] = x[:, 0] > 0
    size = [999_999_999, -9_999_999_999, 1e12, 1e15, 1e20][random.integers(5)]
    spoilt = with_extreme_rows(x, y, size, random.choice([1, 1, 3, 60]))
    estimates, errors = oracle(x, y)
    assert log_odds_weights(LogisticClassifier().fit(*spoilt)) == pytest.approx(estimates, abs=1e-5)
    # Standardising subtracts the mean, which rounds the ordinary cells beside the very largest.
    run = train(table_of(*spoilt), ALL_ROWS.but(standardize=abs(size) < 1e11))
    inference = infer(run)
    assert inference.caveat is None
    assert inference.table.estimate.to_numpy() == pytest.approx(estimates.ravel(), abs=1e-6)
    assert inference.table.std_error.to_numpy() == pytest.approx(errors.ravel(), rel=1e-6)
    if abs(size) < 1e20 or run.status != "stopped":
        assert run.status == "converged"
        assert pytest.approx(estimates, abs=1e-4) == run.coefficients.to_numpy().T


@pytest.mark.parametrize("rows", [200, 30_000])
@pytest.mark.parametrize("penalty", ["l1", "l2"])
def test_an_extreme_cell_under_a_penalty(rows, penalty):
    x, y = drawn(rows, 5, strength=2)
    clean = LogisticClassifier(**{penalty: 1e-3 * (rows + 1) / rows}).fit(x, y)
    model = LogisticClassifier(**{penalty: 1e-3}).fit(*with_extreme_rows(x, y, 999_999_999))
    assert model.coef_ == pytest.approx(clean.coef_, abs=1e-5)


@pytest.mark.parametrize("size", [999_999_999, 1e13])
def test_an_extreme_cell_on_the_wrong_side_flattens_its_slope(size):
    """In the limit the slope is −log(size/g)/size, where g is the other rows' pull on it."""
    x, y = drawn(200, 1, strength=2)
    pull = x[:, 0] @ (y - y.mean())
    x_all, y_all = np.append(x, [[size]], axis=0), np.append(y, int(pull < 0))
    table = infer(train(table_of(x_all, y_all), ALL_ROWS)).table
    score = table.estimate.to_numpy() @ [1, size]
    assert score == pytest.approx(-np.sign(pull) * np.log(size / abs(pull)), abs=1e-4)
    assert table.std_error.iloc[1] == pytest.approx((size * abs(pull)) ** -0.5, rel=1e-4)


def test_a_column_that_is_mostly_rounding_error_is_no_obstacle():
    x, y = drawn(400, 2)
    x[20:, 0] *= 1e-17
    model = LogisticClassifier().fit(x, y)
    assert log_odds_weights(model) == pytest.approx(oracle(x, y)[0], abs=1e-6)
    assert model.n_iter_ < 12


def nearly_collinear(gap, rows, classes, seed):
    """X, and well-conditioned columns with the same span: the second is x₁ − x₀ magnified."""
    plain, y = drawn(rows, 4, classes, seed)
    x = plain.copy()
    x[:, 1] = x[:, 0] + gap * x[:, 1]
    plain[:, 1] = (x[:, 1] - x[:, 0]) / gap
    return x, plain, y


@pytest.mark.parametrize("power", range(4, 12))
@pytest.mark.parametrize(("rows", "classes"), [(200, 2), (300, 3), (8000, 2)])
def test_nearly_collinear_columns(power, rows, classes):
    gap = 2 * 10.0**-power
    x, plain, y = nearly_collinear(gap, rows, classes, seed=power)
    estimates, errors = oracle(plain, y)
    model = LogisticClassifier().fit(x, y)
    assert log_odds_weights(model)[:, 2] * gap == pytest.approx(estimates[:, 2], abs=1e-4)
    assert model.n_iter_ < 200
    if power <= 6:  # past that, the design names the column as redundant
        found = infer(train(table_of(x, y), ALL_ROWS)).table.std_error.xs("x1", level="term")
        assert found.to_numpy() * gap == pytest.approx(errors[:, 2], rel=1e-7)


def test_the_classifier_warns_when_the_valley_outlasts_its_epochs():
    x, _, y = nearly_collinear(1e-11, 200, 2, seed=1)
    needed = LogisticClassifier().fit(x, y).n_iter_
    with pytest.warns(ConvergenceWarning, match="short of the optimum"):
        LogisticClassifier(epochs=needed - 4).fit(x, y)


@pytest.mark.parametrize("classes", [2, 4])
def test_the_factor_of_a_singular_hessian(classes):
    x, y = drawn(3000, 3, classes)
    objective = objective_of(np.column_stack([x, x[:, 0] - x[:, 1], 0 * y]), y)
    beta = np.random.default_rng(0).standard_normal(objective.size)
    hessian, factor = objective.hessian(beta), factor_hessian(objective, objective.scores(beta))
    assert hessian @ factor.root @ factor.root.T @ hessian == pytest.approx(hessian, abs=1e-12)
    estimable = factor.is_estimable(np.eye(objective.size))
    assert estimable.tolist() == [True, False, False, True, False, False] * (classes - 1)
