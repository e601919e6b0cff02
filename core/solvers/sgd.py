"""Stochastic gradient descent: for one row at a time, p = σ(x·β) and β ← β − η·(p − y)·x.

With weights, each row's step is multiplied by its weight w. Otherwise w is 1.
"""

from typing import NamedTuple

from ..arrays import Floats
from ..model.objective import Objective
from . import minibatch
from .base import Solver, Step
from .row_math import dot, heaviside, sigmoid, subtract_multiple

# For each loss: the prediction p from the score z, and the loss's slope with respect to z.
RULES = {
    "cross_entropy": (sigmoid, lambda p, y: p - y),
    "squared": (sigmoid, lambda p, y: (p - y) * p * (1.0 - p)),
    "perceptron": (heaviside, lambda p, y: p - y),
}


class SgdState(NamedTuple):
    beta: Floats
    squared_errors: float = 0.0  # Σw(y − p)² this epoch, each taken just before its row's update


def update(state: SgdState, objective: Objective, step: Step) -> SgdState:
    if objective.classes > 2:  # softmax: mini-batches of one row
        return SgdState(minibatch.update(state, objective, step).beta)

    predict, slope = RULES[objective.loss_name]
    beta, rate, l1, l2 = state.beta.copy(), step.rate, objective.l1, objective.l2
    squared_errors = 0.0 if step.opens_epoch else state.squared_errors
    for x, y, w in objective.examples(step.rows):
        p = predict(dot(x, beta))
        if l2:
            beta[1:] *= 1 - rate * l2  # weight decay spares the intercept
        beta = subtract_multiple(beta, rate * w * slope(p, y), x)  # β ← β − η·w·slope·x
        if l1:
            beta = objective.prox_l1(beta, rate)
        squared_errors += w * (y - p) * (y - p)
    return SgdState(beta, squared_errors)


SOLVER = Solver(
    label="Stochastic descent",
    help="A small step after every single row. Quick to start, and never quite still.",
    formula="β ← β − η·g",
    update=update,
    init=lambda beta, objective: SgdState(beta),
    uses=frozenset({"learning_rate", "shuffle"}),
)
