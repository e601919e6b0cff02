"""The planes and landscapes say of the model only what is true."""

import numpy as np
import pandas as pd
import pytest

from logitlab.core import load_dataset, train
from logitlab.core.analysis.landscape import landscape
from logitlab.core.analysis.plane import feature_plane, fitted_plane
from logitlab.core.analysis.sample import drawn_rows


def run_of(name, **changes):
    dataset = load_dataset(name)
    return train(dataset.table, dataset.settings.but(**changes))


def grid_scores(plane, run):
    nodes = plane.node_scores(run.objective, run.beta)
    return (
        plane.x.basis @ nodes.reshape(-1, len(plane.x.nodes), len(plane.y.nodes)) @ plane.y.basis.T
    )


@pytest.mark.parametrize("degree", [1, 3, 8])
def test_the_field_is_the_model_at_every_grid_point(degree):
    run = run_of("moons", degree=degree, solver="auto")
    plane = feature_plane(run.design, drawn_rows(run.design), degree, "x1", "x2", "class")
    scores = grid_scores(plane, run)[0]
    lines = [np.linspace(*side.span, len(side.basis)) for side in (plane.x, plane.y)]
    x1, x2 = np.meshgrid(*lines, indexing="ij")
    expected = run.predict_proba(pd.DataFrame({"x1": x1.ravel(), "x2": x2.ravel()}))["B"]
    np.testing.assert_allclose(0.5 + 0.5 * np.tanh(scores.ravel() / 2), expected, atol=1e-8)


@pytest.mark.parametrize("name", ["breast_cancer", "credit_default", "iris", "wine"])
def test_the_fitted_plane_is_exact_at_the_last_step(name):
    run = run_of(name)
    sample = drawn_rows(run.design)
    plane = fitted_plane(run.design, sample, run.objective.by_class(run.beta))
    corners = plane.node_scores(run.objective, run.beta).reshape(-1, 2, 2)
    u, v = ((side.points - side.span[0]) / np.ptp(side.span) for side in (plane.x, plane.y))
    pictured = np.einsum("in,kij,jn->kn", [1 - u, u], corners, [1 - v, v])
    weights = np.atleast_2d(run.objective.weights(run.beta))
    true = weights[:, 1:] @ sample.features.T + weights[:, :1]
    if len(true) > 1:
        pictured, true = pictured - pictured[0], true - true[0]
    assert plane.kind == "final"
    np.testing.assert_allclose(pictured, true, atol=1e-6)


@pytest.mark.parametrize(("name", "is_exact"), [("chd", True), ("pets", False), ("iris", False)])
def test_the_landscape_is_the_objective_through_start_and_optimum(name, is_exact):
    run = run_of(name)
    surface = landscape(run.problem, [run.history.betas])
    assert surface.is_exact == is_exact
    for beta in (run.history.betas[0], run.problem.optimum):
        np.testing.assert_allclose(surface.beta_at(*surface.project(beta)), beta, atol=1e-9)
    (left, _), (_, top) = surface.spans
    assert surface.values[-1, 0] == pytest.approx(run.objective.value(surface.beta_at(left, top)))
    assert surface.values.min() >= run.problem.best_value
