"""Seeded problems, and scikit-learn's answer to them."""

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression

from logitlab.core.model.objective import Objective


def drawn(rows=200, terms=4, classes=2, seed=0, strength=1.0):
    """Normal features, and labels drawn from a softmax model of them."""
    random = np.random.default_rng(seed)
    x = random.standard_normal((rows, terms))
    scores = strength * x @ random.standard_normal((terms, classes)) / np.sqrt(terms)
    return x, (scores + random.gumbel(size=scores.shape)).argmax(axis=1)


def objective_of(x, y, **keywords):
    return Objective(
        np.asarray(x, float).reshape(len(y), -1), np.asarray(y), int(max(y)) + 1, **keywords
    )


def table_of(x, y):
    return pd.DataFrame(x).add_prefix("x").assign(y=y)


def scikit_learn(rows, l1=0.0, l2=0.0):
    if l1:
        keywords = {"l1_ratio": l1 / (l1 + l2), "solver": "saga", "random_state": 0}
        return LogisticRegression(C=1 / (rows * (l1 + l2)), tol=1e-12, max_iter=50_000, **keywords)
    return LogisticRegression(C=1 / (rows * l2) if l2 else np.inf, solver="newton-cg", tol=1e-11)


def known_optimum(objective):
    model = scikit_learn(objective.matrix.rows, objective.l1, objective.l2)
    model.fit(objective.matrix.features, objective.labels)
    weights = np.column_stack([model.intercept_, model.coef_])
    return weights[0] if objective.classes == 2 else objective.pin(weights)
