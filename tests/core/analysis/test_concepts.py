import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from sklearn.metrics import log_loss

from logitlab.core import load_dataset
from logitlab.core.analysis import concepts


def test_the_heart_fits_are_least_squares_and_the_published_logit():
    fits = concepts.heart_fits()
    assert_allclose(fits.line, sm.OLS(fits.ill, sm.add_constant(fits.ages)).fit().params)
    assert_allclose(fits.beta, [-5.309453, 0.110921], atol=1e-6)
    assert_allclose(
        fits.group_shares, [0.1, 0.133, 0.25, 0.333, 0.462, 0.625, 0.765, 0.8], atol=5e-4
    )
    assert (fits.group_names[0], fits.group_names[-1]) == ("20–29", "60–69")
    assert fits.line_risk(20) < 0 < fits.sigmoid_risk(20)


def test_the_three_scales_say_the_same():
    p, odds, log_odds = concepts.three_scales(np.linspace(-9, 9, 37))
    assert_allclose(odds, p / (1 - p))
    assert_allclose(np.log(odds), log_odds, atol=1e-12)
    assert_allclose(1 - p, p[::-1])


@pytest.mark.parametrize("name", ["sigmoid", "step", "tanh"])
def test_an_activations_slope_is_its_derivative(name):
    z, h = np.linspace(-3, 3, 14), 1e-6
    above, below = (concepts.activations(z + shift, 2.5)[name].value for shift in (h, -h))
    assert_allclose(concepts.activations(z, 2.5)[name].slope, (above - below) / (2 * h), atol=1e-8)


def test_only_squared_error_rises_above_a_chord():
    one, other = np.random.default_rng(0).uniform(-6, 6, (2, 500))
    assert concepts.rises_above_chord("cross_entropy", one, other).max() < 1e-12
    assert concepts.rises_above_chord("squared", one, other).max() > 0.05


def test_a_hand_fit_is_judged_by_its_likelihood():
    pets, beta = concepts.Pets.load(), concepts.curve_through(5.0, 1.5)
    p = 1 / (1 + np.exp(-1.5 * (pets.weights - 5)))
    given = np.where(np.array(pets.species) == "dog", p, 1 - p)
    fit = pets.judge(beta)
    assert fit.mean_loss == pytest.approx(log_loss(pets.species, p))
    assert fit.likelihood == pytest.approx(given.prod(), rel=1e-9, abs=0)
    assert fit.costliest == given.argmin()


@pytest.mark.parametrize("midpoint", [4.5, 6, 7.5])
@pytest.mark.parametrize("slope", [0.25, 5])
def test_the_solver_goes_from_any_hand_fit_to_the_optimum(midpoint, slope):
    pets, beta = concepts.Pets.load(), concepts.curve_through(midpoint, slope)
    run = pets.finish(beta)
    best = sm.Logit(pets.labels, sm.add_constant(pets.weights)).fit(disp=False).params
    assert_allclose(run.design.encoder.in_data_units(run.history.betas[0]), beta)
    assert run.status == "converged"
    assert_allclose(pets.best, best)
    assert_allclose(run.coefficients["dog"], best, rtol=1e-3)


def test_the_probe_agrees_with_statsmodels():
    table = load_dataset("penguins").table[[*concepts.PENGUIN_FEATURES, "species"]].dropna()
    fit = sm.MNLogit(table.pop("species"), sm.add_constant(table)).fit(disp=False)
    scores, p = concepts.probe(concepts.penguin_run(), [44.5, 38], [204, 190])
    assert_allclose(p.T, fit.predict(np.array([[1, 44.5, 204], [1, 38, 190]])), atol=1e-7)
    assert not scores[0].any()
