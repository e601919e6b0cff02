"""Gradient descent: β ← β − η·g, with g = Xᵀ(p − y)/n over all rows.

`prox_l1` is the proximal step of an L1 penalty. Without one it changes nothing.
"""

from ..model.objective import Objective
from .base import DescentState, Solver, Step


def update(state: DescentState, objective: Objective, step: Step) -> DescentState:
    gradient = objective.gradient(state.beta)
    beta = state.beta - step.rate * gradient
    return DescentState(objective.prox_l1(beta, step.rate))


SOLVER = Solver(
    label="Gradient descent",
    help="One step an epoch, straight downhill on the loss of all rows.",
    formula="β ← β − η·g",
    update=update,
)
