"""`auto`, on the problems where its short cuts would fail."""

import pickle
import tracemalloc
from itertools import pairwise

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import softmax

from logitlab.core import Settings, load_dataset, train
from logitlab.core.data.design import prepare
from logitlab.core.solvers import auto
from logitlab.core.solvers.auto import minimise
from logitlab.core.training.problem import Problem
from tests.core.samples import drawn, known_optimum, objective_of, table_of

PENALTIES = [{}, {"l2": 1e-3}, {"l1": 5e-3}, {"l1": 5e-3, "l2": 1e-3}]


def violation(objective, beta):
    """How far the conditions for an optimum are from holding, worked out apart from the core."""
    x, weights = objective.matrix.features, objective.by_class(beta)
    residuals = softmax(x @ weights[:, 1:].T + weights[:, 0], axis=1)
    residuals[np.arange(len(x)), objective.labels] -= 1
    slopes = weights[:, 1:]
    gradient = residuals.T @ (x - x.mean(axis=0)) / len(x) + objective.l2 * slopes
    at_zero = np.maximum(np.abs(gradient) - objective.l1, 0)
    left = np.where(slopes == 0, at_zero, gradient + objective.l1 * np.sign(slopes))
    left = left[objective.classes == 2 :] / x.std(axis=0)
    return max(np.abs(left).max(), np.abs(residuals.mean(axis=0)).max())


def awkward(kind, classes, rows):
    x, y = drawn(rows, 6, classes, strength=2)
    if kind == "scaled":
        x = (x + 3) * np.geomspace(1e-6, 1e6, 6)
    elif kind == "correlated":
        x = x[:, :1] + 0.01 * x
    elif kind == "rare class":
        y = np.where((y == 0) & (np.arange(rows) % 97 > 0), 1, y)
    elif kind == "sorted":
        x, y = x[np.argsort(y)], np.sort(y)
    elif kind == "rare level":
        x[:, 0] = 0
        x[1 : 2 * classes + 1, 0], y[1 : 2 * classes + 1] = 1, np.arange(2 * classes) % classes
    elif kind == "heavy tails":
        x = np.sign(x) * np.expm1(3 * np.abs(x))
    elif kind == "duplicate":
        x[:, 1] = x[:, 0]
    return x, y


@pytest.mark.parametrize("penalty", PENALTIES)
@pytest.mark.parametrize(("classes", "rows"), [(2, 1500), (4, 1500), (2, 30_000), (3, 30_000)])
@pytest.mark.parametrize(
    "kind",
    ["scaled", "correlated", "rare class", "sorted", "rare level", "heavy tails", "duplicate"],
)
def test_the_answer_is_exact_on_awkward_data(kind, classes, rows, penalty):
    objective = objective_of(*awkward(kind, classes, rows), **penalty)
    beta, steps, *_ = auto.search(objective)
    assert violation(objective, beta) < 2e-9
    assert steps < 60


@pytest.mark.parametrize("penalty", PENALTIES)
@pytest.mark.parametrize("classes", [2, 3])
def test_a_far_offset_changes_only_the_intercepts(classes, penalty):
    x, y = drawn(300, 3, classes)
    table = table_of(x + np.array([0, 1e9, -3e6]), y)
    run = train(table, Settings(target="y", test_share=0, standardize=False, **penalty))
    plain = objective_of(x, y, **penalty)
    assert run.status == "converged"
    slopes = plain.penalised > 0
    assert run.beta[slopes] == pytest.approx(known_optimum(plain)[slopes], abs=1e-6)


@pytest.mark.parametrize("penalty", [{"l2": 1e-6}, *PENALTIES[1:], {"l1": 1e-4}])
@pytest.mark.parametrize("classes", [2, 4])
def test_more_terms_than_rows(classes, penalty):
    objective = objective_of(*drawn(40, 200, classes), **penalty)
    beta = minimise(objective)
    assert violation(objective, beta) < 1e-9
    if "l2" not in penalty:
        assert np.count_nonzero(beta) <= 40 * classes


@pytest.mark.parametrize("penalty", [{"l2": 0.01}, {"l1": 1e-3, "l2": 0.01}])
def test_a_model_too_large_for_a_hessian(penalty):
    x, y = drawn(600, 200, 30)
    objective = objective_of(x + 0.5 * x[:, :1] + 1, y, **penalty)
    tracemalloc.start()
    beta = minimise(objective, tolerance=1e-8)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert violation(objective, beta) < 1e-7
    assert peak < 8 * objective.size**2 / 5


@pytest.mark.parametrize("start", [(0, 1, 1), (1e30, -1e30, 5), (-14, 2.4, 0.007)])
def test_any_start_will_do(start):
    settings = Settings(target="species", test_share=0, standardize=False, start=start)
    run = train(load_dataset("pets").table, settings)
    assert run.status == "converged"
    assert run.beta[:2] == pytest.approx([-18.36683, 2.451526], abs=1e-4)


@pytest.mark.parametrize("penalty", [{"l2": 1e-3}, {"l1": 1e-3}])
@pytest.mark.parametrize("shape", [(200, 4, 2), (20_000, 8, 2), (500, 120, 3), (300, 150, 20)])
def test_each_step_is_its_workings_and_replays_bit_for_bit(shape, penalty):
    x, y = drawn(*shape)
    objective = objective_of(x + x[:, :1], y, **penalty)
    states = [auto.init(np.zeros(objective.size), objective)]
    for _ in range(12):
        states.append(auto.update(states[-1], objective))
    afresh = objective_of(x + x[:, :1], y, **penalty)
    for before, after in reversed(list(pairwise(states))):
        workings = auto.SOLVER.workings(after)
        assert before.beta - workings["α"] * workings["d"] == pytest.approx(after.beta, abs=1e-13)
        assert auto.update(before, afresh).beta.tolist() == after.beta.tolist()
        assert len(pickle.dumps(after)) < 300 * objective.size + 3000


def test_separated_data_end_promptly_and_a_run_with_no_tolerance_comes_to_rest():
    table, settings = (
        table_of(np.arange(6.0), [0, 0, 0, 1, 1, 1]),
        Settings(target="y", test_share=0),
    )
    assert train(table, settings).epochs < 25
    endless = train(table, settings.but(tolerance=0, epochs=300))
    assert endless.status == "separated"
    assert endless.history.betas[100].tolist() == endless.beta.tolist()


def test_finding_the_optimum_can_be_abandoned_and_taken_up_again():
    table, settings = table_of(*drawn()), Settings(target="y")
    problem = Problem.of(prepare(table, settings), settings)
    with pytest.raises(ZeroDivisionError), auto.watched(lambda: 1 / 0):
        assert problem.optimum is None
    assert violation(problem.objective, problem.optimum) < 1e-10


@pytest.mark.parametrize("penalty", [{"l1": 1e-6}, {"l1": 1e-6, "l2": 1e-6}])
def test_l1_does_not_crawl_along_a_narrow_valley(penalty):
    x, y = drawn(300, 5, 3, strength=3)
    objective = objective_of(x + 1000 * x[:, :1], y, **penalty)
    beta, steps, *_ = auto.search(objective)
    assert violation(objective, beta) < 1e-9
    assert steps < 30


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("penalty", PENALTIES[:3])
def test_the_optimum_of_squared_error(seed, penalty):
    settings = Settings(target="y", loss="squared", solver="gd", **penalty)
    problem = Problem.of(
        prepare(table_of(*drawn(120, 3, seed=seed, strength=2)), settings), settings
    )
    found = minimize(problem.objective.value, problem.optimum + 0.05, method="Powell", tol=1e-12)
    assert problem.objective.gradient_norm(problem.optimum) < 1e-9
    assert problem.best_value <= found.fun + 1e-9
