"""Stochastic gradient descent: β ← β − η·(p − y)·x, one row at a time."""

from typing import NamedTuple

from scipy.linalg.blas import daxpy as add_multiple
from scipy.linalg.blas import ddot as dot

from ..arrays import Floats
from ..model.losses import TwoClassLoss
from ..model.objective import Objective
from . import minibatch
from .base import Solver, Step


class Sweep(NamedTuple):
    beta: Floats
    squared_errors: float = 0.0  # Σ(y − p)² this epoch, each taken just before its row's update


def update(state: Sweep, objective: Objective, step: Step) -> Sweep:
    if not isinstance(objective.loss, TwoClassLoss):
        return Sweep(minibatch.update(state, objective, step).beta)

    beta, size, rate, downhill = state.beta.copy(), objective.size, step.rate, -step.rate
    at_row, penalised = objective.loss.at_row, bool(objective.l1 or objective.l2)
    squared_errors = 0.0 if step.opens_epoch else state.squared_errors
    for x, y in objective.examples(step.rows):
        residual, slope = at_row(dot(x, beta), y)
        if penalised:
            beta[1:] *= 1 - rate * objective.l2
            beta = objective.shrink(add_multiple(x, beta, size, downhill * slope), rate)
        else:
            add_multiple(x, beta, size, downhill * slope)  # β ← β − η·slope·x, in place
        squared_errors += residual * residual
    return Sweep(beta, squared_errors)


SOLVER = Solver(
    label="Stochastic descent",
    help="A small step after every single row. Quick to start, and never quite still.",
    formula="β ← β − η·g",
    update=update,
    first=lambda beta, objective: Sweep(beta),
    uses=frozenset({"learning_rate", "shuffle"}),
)
