"""Each solver's iterates against its method written out afresh, or another library's."""

import numpy as np
import pytest
from scipy.special import expit
from sklearn.linear_model import Perceptron, SGDClassifier

from logitlab.core import Settings, train
from logitlab.core.solvers import lbfgs
from tests.core.samples import drawn, table_of

FEATURES, Y = drawn(60, 4, strength=2)
FEATURES = FEATURES * [1, 2, 0.5, 3] + FEATURES[:, :1]  # a valley, so that methods part ways
X = np.column_stack([np.ones(60), FEATURES])
SLOPES = np.array([0, 1, 1, 1, 1])
L2, RATE, EPOCHS = 0.02, 0.1, 14


def iterates(solver, **keywords):
    plain = {"test_share": 0, "standardize": False, "shuffle": False, "tolerance": 0, "l2": L2}
    settings = Settings(
        target="y", solver=solver, learning_rate=RATE, epochs=EPOCHS, **plain | keywords
    )
    return train(table_of(FEATURES, Y), settings).history.betas[1:]


def loss(beta):
    return np.mean(np.logaddexp(0, X @ beta) - Y * (X @ beta)) + L2 / 2 * beta[1:] @ beta[1:]


def gradient(beta, rows=slice(None)):
    return X[rows].T @ (expit(X[rows] @ beta) - Y[rows]) / len(Y[rows]) + L2 * SLOPES * beta


def soft_threshold(beta, by):
    return np.sign(beta) * np.maximum(np.abs(beta) - by * SLOPES, 0)


def descent(l1, batch_size=60):
    beta = np.zeros(5)
    while True:
        for first in range(0, 60, batch_size):
            g = gradient(beta, slice(first, first + batch_size))
            beta = soft_threshold(beta - RATE * g, RATE * l1)
        yield beta


def heavy_ball(l1):
    before = beta = np.zeros(5)
    while True:
        moved = beta - RATE * gradient(beta) + 0.9 * (beta - before)
        before, beta = beta, soft_threshold(moved, RATE * l1)
        yield beta


def adam(l1):
    """With its means as explicit weighted averages of every gradient so far."""
    beta, seen = np.zeros(5), []
    while True:
        seen.insert(0, gradient(beta))
        ages = np.arange(len(seen))
        mean = np.average(seen, axis=0, weights=0.9**ages)
        rates = RATE / (np.sqrt(np.average(np.square(seen), axis=0, weights=0.999**ages)) + 1e-8)
        beta = soft_threshold(beta - rates * mean, rates * l1)
        yield beta


def reweighted_least_squares():
    beta = np.zeros(5)
    while True:
        p = expit(X @ beta)
        weights = p * (1 - p) / 60
        response = X @ beta + (Y - p) / (p * (1 - p))
        beta = np.linalg.solve(X.T * weights @ X + np.diag(L2 * SLOPES), X.T * weights @ response)
        yield beta


def dense_bfgs():
    """The inverse Hessian as a matrix, rebuilt from the last ten pairs at each step."""
    beta, pairs, identity = np.zeros(5), [], np.eye(5)
    while True:
        inverse = identity
        if pairs:
            s, y = pairs[-1]
            inverse = identity * (s @ y) / (y @ y)
        for s, y in pairs[-10:]:
            left = identity - np.outer(s, y) / (s @ y)
            inverse = left @ inverse @ left.T + np.outer(s, s) / (s @ y)
        g = gradient(beta)
        step = -inverse @ g
        while loss(beta + step) > loss(beta) + 1e-4 * g @ step:
            step /= 2
        pairs.append((step, gradient(beta + step) - g))
        beta = beta + step
        yield beta


def agrees(ours, method):
    return np.allclose(ours, [next(method) for _ in range(EPOCHS)], rtol=0, atol=1e-10)


@pytest.mark.parametrize("l1", [0, 0.05])
@pytest.mark.parametrize(
    ("solver", "method"),
    [
        ("gd", descent),
        ("sgd", lambda l1: descent(l1, 1)),
        ("minibatch", lambda l1: descent(l1, 16)),
        ("momentum", heavy_ball),
        ("adam", adam),
    ],
)
def test_a_first_order_solver_takes_its_methods_steps(solver, method, l1):
    assert agrees(iterates(solver, l1=l1), method(l1))


def test_newton_is_iteratively_reweighted_least_squares():
    assert agrees(iterates("newton"), reweighted_least_squares())


@pytest.mark.parametrize("memory", [1, 9, 10, 11])
def test_lbfgs_is_bfgs_on_exactly_its_last_ten_steps(memory, monkeypatch):
    assert lbfgs.MEMORY == 10
    monkeypatch.setattr(lbfgs, "MEMORY", memory)
    assert agrees(iterates("lbfgs"), dense_bfgs()) == (memory == 10)


def test_auto_closes_in_as_fast_as_newton():
    newton = reweighted_least_squares()
    *_, optimum = (next(newton) for _ in range(EPOCHS))
    assert iterates("auto")[6] == pytest.approx(optimum, abs=1e-8)
    assert iterates("lbfgs")[6] != pytest.approx(optimum, abs=1e-3)


def test_sgd_takes_scikit_learns_steps():
    model = SGDClassifier("log_loss", alpha=L2, learning_rate="constant", eta0=RATE, shuffle=False)
    for beta in iterates("sgd"):
        model.partial_fit(FEATURES, Y, classes=[0, 1])
        assert beta == pytest.approx([*model.intercept_, *model.coef_[0]], abs=1e-10)


def test_the_perceptron_takes_scikit_learns_steps():
    # Not from zero: the two treat a score of exactly 0 differently.
    model = Perceptron(eta0=RATE, shuffle=False, max_iter=EPOCHS, tol=None)
    model.fit(FEATURES, Y, coef_init=np.ones((1, 4)), intercept_init=[1])
    ours = iterates("sgd", loss="perceptron", l2=0, start=np.ones(5))[-1]
    assert ours == pytest.approx([*model.intercept_, *model.coef_[0]], abs=1e-10)
