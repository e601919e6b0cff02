"""Fits whose answers are known to many digits."""

import numpy as np
import pytest

from logitlab.core import Settings, curves, load_dataset, train
from logitlab.core.data.datasets import DATASETS
from logitlab.core.training.stepping import Position

PETS = load_dataset("pets").table
BOTH = {"features": ["weight", "budget"], "standardize": ["budget"]}
OPTIMUM = [-14.39080786, 2.45152564, 0.72575361]


def pets_run(**keywords):
    plain = {"test_share": 0, "shuffle": False, "tolerance": 0, "standardize": False}
    return train(PETS, Settings(target="species", learning_rate=0.1, **plain | keywords))


def frontier(run):
    intercept, weight, budget = run.coefficients["dog"]
    return [-(intercept + weight * kilograms) / budget for kilograms in (5, 6, 7)]


def test_the_pets_are_the_known_ones():
    assert PETS.weight[:2].tolist() == pytest.approx([4.84760972, 6.11634888])
    assert (PETS.budget.mean(), PETS.budget.std(ddof=0)) == pytest.approx((552.575524, 100.862535))
    assert (PETS.species == "dog").sum() == 54


@pytest.mark.parametrize(
    ("epochs", "expected"),
    [(100, [-7.085223609131842, 1.2644875716003465]), (10_000, [-17.153322116613, 2.875505075763])],
)
def test_sgd_on_squared_error(epochs, expected):
    run = pets_run(solver="sgd", loss="squared", features=["weight"], epochs=epochs)
    assert run.coefficients["dog"].tolist() == pytest.approx(expected, abs=1e-9)
    assert run.status == "stopped"


def test_sgd_sums_each_squared_error_just_before_its_update():
    run = pets_run(solver="sgd", loss="squared", features=["weight"], epochs=100)
    states = run.states_at([Position(epoch) for epoch in (2, 11, 51, 100)])
    assert [round(state.squared_errors, 2) for state in states] == [24.22, 16.61, 9.73, 8.50]
    at_six = run.predict_proba(PETS[:1].assign(weight=6))["dog"].item()
    assert at_six == pytest.approx(0.622859, abs=1e-6)


def test_sgd_with_a_standardised_budget():
    run = pets_run(solver="sgd", loss="squared", start=(0, 1, 1), epochs=1000, **BOTH)
    assert run.beta == pytest.approx([-12.574667198935, 2.142191036093, 0.576377844656], abs=1e-9)
    assert frontier(run) == pytest.approx([878.71, 503.84, 128.97], abs=0.005)


def test_an_unscaled_budget_saturates():
    run = pets_run(solver="sgd", loss="squared", start=(0, 1, 1), epochs=1000)
    assert run.beta.tolist() == [0, 1, 1]
    assert run.status == "stalled"


def test_long_gradient_descent():
    run = pets_run(solver="gd", epochs=300_000, **BOTH)
    assert run.beta == pytest.approx(OPTIMUM, abs=1e-8)
    assert run.values[-1] == pytest.approx(0.196233, abs=1e-6)
    assert frontier(run) == pytest.approx([849.04, 508.33, 167.63], abs=0.005)
    assert (run.predict_proba(PETS).idxmax(axis=1) == PETS.species).mean() == 0.91


def test_newton_needs_eight_steps_from_zero_and_blows_up_from_afar():
    assert pets_run(solver="newton", epochs=8, **BOTH).beta == pytest.approx(OPTIMUM, abs=1e-8)
    assert pets_run(solver="newton", start=(0, 1, 1), **BOTH).status == "diverged"


def test_heart_disease():
    run = train(load_dataset("chd").table, Settings(target="chd", test_share=0))
    assert run.coefficients[1].tolist() == pytest.approx([-5.309453, 0.110921], abs=1e-6)
    assert -100 * run.values[-1] == pytest.approx(-53.676546, abs=1e-6)


@pytest.mark.parametrize(("standardize", "right"), [(False, 136), (True, 137)])
def test_breast_cancer(standardize, right):
    cancer = load_dataset("breast_cancer")
    assert cancer.settings.l2 == 1 / 426
    run = train(cancer.table, cancer.settings.but(solver="auto", standardize=standardize))
    test = cancer.table.iloc[run.design.test.rows]
    p, is_malignant = run.predict_proba(test)["malignant"], test.diagnosis == "malignant"
    assert (run.status, len(test)) == ("converged", 143)
    assert ((p > 0.5) == is_malignant).sum() == right
    if standardize:
        assert (p[is_malignant] > 0.5).sum() == 50
        assert curves(is_malignant, p).auc == pytest.approx(0.991405, abs=1e-6)


@pytest.mark.parametrize(
    ("name", "features", "log_likelihood"),
    [
        ("credit_default", ["balance", "income", "student"], -785.772414),
        ("penguins", ["bill_length_mm", "flipper_length_mm"], -39.064102),
    ],
)
def test_other_fits(name, features, log_likelihood):
    dataset = load_dataset(name)
    settings = Settings(target=dataset.settings.target, features=features, test_share=0)
    run = train(dataset.table, settings)
    assert -len(run.design.train.rows) * run.values[-1] == pytest.approx(log_likelihood, abs=1e-6)


@pytest.mark.parametrize("name", DATASETS)
def test_starting_settings_train_well(name):
    dataset = load_dataset(name)
    run = train(dataset.table, dataset.settings)
    assert run.status in ("converged", "stopped")
    assert run.values[-1] - run.problem.best_value < 2e-3
    assert np.isfinite(run.coefficients).all(axis=None)
