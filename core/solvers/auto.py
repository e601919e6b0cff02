"""The workhorse: Newton's direction, cut back until the objective falls."""

from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from ..model.objective import Objective
from .base import CROSS_ENTROPY_ONLY, Solver, Step
from .line_search import backtrack


class Search(NamedTuple):
    beta: Floats
    direction: Floats
    length: float = 0.0


def update(state: Search, objective: Objective, step: Step) -> Search:
    beta = state.beta
    gradient, hessian = objective.gradient(beta), objective.hessian(beta)
    scale = np.sqrt(np.diag(hessian)) + 1e-150
    unit = hessian / np.outer(scale, scale) + 1e-12 * np.eye(len(beta))
    direction = np.linalg.solve(unit, gradient / scale) / scale
    length, _ = backtrack(objective, beta, objective.value(beta), direction, gradient @ direction)
    return Search(beta - length * direction, direction, length)


def minimise(objective: Objective, start: Floats | None = None, tolerance: float = 1e-10) -> Floats:
    """The optimum of a cross-entropy objective, or a point far along the way if it has none."""
    beta = np.zeros(objective.size) if start is None else start
    state = Search(beta, np.zeros_like(beta))
    for _ in range(100):
        if objective.steepness(state.beta) < tolerance:
            break
        state = update(state, objective, Step(1.0))
    return state.beta


SOLVER = Solver(
    label="Automatic",
    help="The fastest safe way to the optimum: Newton's method with safeguards.",
    formula="d = a safeguarded H⁻¹g;  β ← β − α·d",
    update=update,
    first=lambda beta, objective: Search(beta, np.zeros_like(beta)),
    uses=frozenset(),
    losses=CROSS_ENTROPY_ONLY,
    workings=lambda state: {"d": state.direction, "α": state.length},
)
