"""L-BFGS: β ← β − α·d, where d ≈ H⁻¹g is pieced together from the last few steps."""

from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from ..model.objective import Objective
from .base import CROSS_ENTROPY_ONLY, Solver, Step
from .line_search import backtrack

REMEMBERED = 10


class Trail(NamedTuple):
    beta: Floats
    value: float
    gradient: Floats
    direction: Floats
    length: float = 0.0
    history: tuple[tuple[Floats, Floats], ...] = ()  # (change in β, change in g), oldest first


def first(beta: Floats, objective: Objective) -> Trail:
    return Trail(beta, objective.value(beta), objective.gradient(beta), np.zeros_like(beta))


def update(state: Trail, objective: Objective, step: Step) -> Trail:
    direction = _two_loops(state)
    promised = float(state.gradient @ direction)
    length, value = backtrack(objective, state.beta, state.value, direction, promised)
    beta = state.beta - length * direction
    gradient = objective.gradient(beta)

    s, y = beta - state.beta, gradient - state.gradient
    history = (*state.history, (s, y))[-REMEMBERED:] if s @ y > 1e-100 else ()
    return Trail(beta, value, gradient, direction, length, history)


def _two_loops(state: Trail) -> Floats:
    """Multiply g by the estimate of H⁻¹ without ever forming it."""
    direction, shares = state.gradient, []
    for s, y in reversed(state.history):
        shares.append(s @ direction / (s @ y))
        direction = direction - shares[-1] * y
    if state.history:
        s, y = state.history[-1]
        direction = direction * (s @ y / (y @ y))
    for s, y in state.history:
        direction = direction + (shares.pop() - y @ direction / (s @ y)) * s
    return direction


SOLVER = Solver(
    label="L-BFGS",
    help="Learns the curvature from its last ten steps. It is scikit-learn's default.",
    formula="d ≈ H⁻¹g, from the last ten steps;  β ← β − α·d",
    update=update,
    first=first,
    uses=frozenset(),
    losses=CROSS_ENTROPY_ONLY,
    supports_l1=False,
    workings=lambda state: {"d": state.direction, "α": state.length},
)
