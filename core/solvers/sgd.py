"""Stochastic gradient descent: β ← β + η·(y − p)·x, one row at a time."""

from math import tanh
from typing import NamedTuple

from scipy.linalg.blas import daxpy as add_multiple
from scipy.linalg.blas import ddot as dot

from ..arrays import Floats
from ..model.losses import TwoClassLoss
from ..model.objective import Objective
from . import minibatch
from .base import Solver, Step


class SgdState(NamedTuple):
    beta: Floats
    squared_errors: float = 0.0  # Σ(y − p)² this epoch, each taken just before its row's update


def update(state: SgdState, objective: Objective, step: Step) -> SgdState:
    if not isinstance(objective.loss, TwoClassLoss):
        return SgdState(minibatch.update(state, objective, step).beta)

    # One row's gradient is written out in plain floats: a call would cost more than the sums.
    beta, size, rate = state.beta.copy(), objective.size, step.rate
    soft, saturates = objective.loss.has_probabilities, objective.loss.saturates
    penalised = bool(objective.l1 or objective.l2)
    squared_errors = 0.0 if step.opens_epoch else state.squared_errors
    for x, y in objective.examples(step.rows):
        z = dot(x, beta)
        p = 0.5 + 0.5 * tanh(0.5 * z) if soft else z > 0  # σ(z), in a form that cannot overflow
        error = y - p
        push = rate * error * p * (1.0 - p) if saturates else rate * error
        if penalised:
            beta[1:] *= 1 - rate * objective.l2
            beta = objective.prox_l1(add_multiple(x, beta, size, push), rate)
        else:
            add_multiple(x, beta, size, push)  # β ← β + push·x, in place
        squared_errors += error * error
    return SgdState(beta, squared_errors)


SOLVER = Solver(
    label="Stochastic descent",
    help="A small step after every single row. Quick to start, and never quite still.",
    formula="β ← β − η·g",
    update=update,
    init=lambda beta, objective: SgdState(beta),
    uses=frozenset({"learning_rate", "shuffle"}),
)
