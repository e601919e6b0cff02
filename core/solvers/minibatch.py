"""Mini-batch descent: β ← β − η·g, with g = Xᵀ(p − y)/b over a batch of b rows."""

import numpy as np

from ..model.objective import Objective
from .base import DescentState, Solver, State, Step


def update(state: State, objective: Objective, step: Step) -> DescentState:
    beta, rows = state.beta, np.r_[step.rows]
    for first in range(0, len(rows), step.batch_size):
        batch = rows[first : first + step.batch_size]
        gradient = objective.gradient(beta, batch)
        beta = objective.prox_l1(beta - step.rate * gradient, step.rate)
    return DescentState(beta)


SOLVER = Solver(
    label="Mini-batch descent",
    help="A step after every small batch of rows: less noisy than one row, cheaper than all.",
    formula="β ← β − η·g",
    update=update,
    uses=frozenset({"learning_rate", "batch_size", "shuffle"}),
)
