"""Gradient descent: β ← β − η·g, with g = Xᵀ(p − y)/n over all rows."""

from ..model.objective import Objective
from .base import Point, Solver, Step


def update(state: Point, objective: Objective, step: Step) -> Point:
    gradient = objective.gradient(state.beta)
    beta = state.beta - step.rate * gradient
    return Point(objective.shrink(beta, step.rate))


SOLVER = Solver(
    label="Gradient descent",
    help="One step an epoch, straight downhill on the loss of all rows.",
    formula="β ← β − η·g",
    update=update,
)
