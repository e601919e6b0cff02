"""Seeded problems for the numerical benchmarks."""

import numpy as np

from logitlab.core import load_dataset
from logitlab.core.data.design import prepare


def built_in(name, **changes):
    """A dataset's training rows, as the solver sees them."""
    dataset = load_dataset(name)
    train = prepare(dataset.table, dataset.settings.but(**changes)).train
    return np.ascontiguousarray(train.features), train.labels.astype(int)


def drawn(rows, terms, classes=2, correlation=0.0, rarity=0.0, informative=None, seed=0):
    """Normal features, each correlated with the last, and labels drawn from the model."""
    random = np.random.default_rng(seed)
    x = random.standard_normal((rows, terms))
    if correlation:
        lags = np.abs(np.subtract.outer(np.arange(terms), np.arange(terms)))
        x = x @ np.linalg.cholesky(correlation**lags).T
    weights = random.standard_normal((terms, classes))
    weights[informative or terms :] = 0
    scores = x @ weights
    scores *= 2 / (scores[:, 1] - scores[:, 0]).std()
    scores[:, -1] -= rarity
    return x, (scores + random.gumbel(size=scores.shape)).argmax(axis=1)


def badly_scaled(x, y):
    scales = np.geomspace(1e-3, 1e4, x.shape[1])
    return (x + 5) * scales, y


def sorted_by_class(x, y):
    order = np.argsort(y, kind="stable")
    return x[order], y[order]


def narrow_and_sorted(rows, terms):
    return sorted_by_class(*drawn(rows, terms, correlation=0.9, rarity=1))
