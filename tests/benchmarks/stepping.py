"""Recorded runs against the loops that a tutorial would write, and against `partial_fit`."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd
from sklearn.linear_model import SGDClassifier

from logitlab.core import Settings, load_dataset, train

from .harness import Result, seconds
from .problems import drawn

PLAIN = {"test_share": 0, "shuffle": False, "tolerance": 0, "learning_rate": 0.1}


def sigmoid(z):
    return 1 / (1 + np.exp(-z))


def tutorial_gd(x, y, epochs, record):
    beta, losses = np.zeros(x.shape[1]), []
    for _ in range(epochs):
        p = sigmoid(x @ beta)
        if record:
            losses.append(-np.mean(y * np.log(p) + (1 - y) * np.log(1 - p)))
        beta -= 0.1 * (x.T @ (p - y) / len(y))
    return beta


def tutorial_sgd(x, y, epochs, record):
    beta, losses = np.zeros(x.shape[1]), []
    for _ in range(epochs):
        total = 0.0
        for row, outcome in zip(x, y, strict=True):
            p = sigmoid(np.dot(row, beta))
            if record:
                total += (outcome - p) ** 2
            beta += 0.1 * (outcome - p) * p * (1 - p) * row
        losses.append(total)
    return beta


def against_tutorial(name, loop, target, **keywords):
    table, settings = load_dataset("pets").table, Settings(target="species", **PLAIN, **keywords)
    run = train(table, settings)
    x, y = run.objective.matrix.take(slice(None)), run.objective.targets
    assert np.allclose(loop(x, y, settings.epochs, False), run.beta, atol=1e-8)
    ours = seconds(partial(train, table, settings), 3)
    for record, kind in ((True, "a loop that records its loss"), (False, "the bare loop")):
        theirs = seconds(partial(loop, x, y, settings.epochs, record), 3)
        detail = f"{ours:.2f} s against {theirs:.2f} s"
        yield Result(
            f"{name} against {kind}", theirs / ours, "×", target if record else None, detail=detail
        )


def partial_fits(x, y, epochs):
    model = SGDClassifier(
        "log_loss", penalty=None, learning_rate="constant", eta0=0.1, shuffle=False
    )
    return [model.partial_fit(x, y, classes=[0, 1]).coef_.copy() for _ in range(epochs)]


def against_partial_fit(rows, terms, epochs):
    x, y = drawn(rows, terms)
    table = pd.DataFrame(x).add_prefix("x").assign(y=y)
    settings = Settings(target="y", solver="sgd", epochs=epochs, standardize=False, **PLAIN)
    ours = seconds(partial(train, table, settings), 3)
    theirs = seconds(partial(partial_fits, x, y, epochs), 3)
    name = f"sgd against partial_fit, {rows:,} × {terms}, {epochs} epochs"
    return Result(
        name, theirs / ours, "×", detail=f"{ours * 1e3:.0f} ms against {theirs * 1e3:.0f} ms"
    )


def measure() -> Iterator[Result]:
    both = {"features": ["weight", "budget"], "standardize": ["budget"]}
    yield from against_tutorial(
        "gd, 300,000 epochs", tutorial_gd, 2.5, solver="gd", epochs=300_000, **both
    )
    one = {"features": ["weight"], "standardize": False, "loss": "squared"}
    yield from against_tutorial(
        "sgd, 10,000 epochs", tutorial_sgd, 4, solver="sgd", epochs=10_000, **one
    )
    for shape in ((100, 2, 200), (569, 30, 200), (10_000, 20, 20), (100_000, 50, 5)):
        yield against_partial_fit(*shape)
