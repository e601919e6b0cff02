"""Backtracking line search, by Armijo's condition: f(β − α·d) ≤ f(β) − c₁·α·g·d."""

from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from ..model.objective import Objective

ARMIJO_C1 = 1e-4
ROUNDING_ERROR = 1e-11
MAX_HALVINGS = 60
MAX_RETRY_LOG_ODDS = 32.0  # a step that changes scores by more is halved without being tried


class LineSearchResult(NamedTuple):
    """Where a line search ended."""

    length: float  # α, a power of two; 0 if no step helps
    beta: Floats
    value: float
    gradient: Floats
    promised: float = 0.0  # the fall, had the slope stayed as it was


def backtrack(
    objective: Objective,
    beta: Floats,
    value: float,
    gradient: Floats,
    direction: Floats,
    stop_at_zero: bool = False,
) -> LineSearchResult:
    """Halve α from 1 until the objective falls by c₁ times the fall that g predicts.

    With `stop_at_zero`, no penalised coefficient changes sign.
    """
    length = 1.0
    for _ in range(MAX_HALVINGS):
        moved = beta - length * direction
        if stop_at_zero:
            moved[moved * beta * objective.penalised < 0] = 0
        promised = float(gradient.dot(beta - moved))
        if objective.l1:
            promised += objective.l1 * (np.abs(beta) - np.abs(moved)).dot(objective.penalised)
        reached, slope = objective.value_and_gradient(moved)
        fall = value - reached
        if abs(fall) < ROUNDING_ERROR:
            # Rounding error hides so small a fall, but the slopes at its two ends still show it.
            fall = promised + 0.5 * (slope - gradient).dot(beta - moved)
        if fall >= ARMIJO_C1 * max(promised, 0) - 1e-24:
            return LineSearchResult(length, moved, reached, slope, promised)
        length /= 2
        reach = _reach(objective, direction)
        while np.inf > length * reach > MAX_RETRY_LOG_ODDS:
            length /= 2
    return LineSearchResult(0.0, beta, value, gradient)


def _reach(objective: Objective, direction: Floats) -> float:
    """About how much a full step changes a typical row's score."""
    mean, spread = objective.column_scales
    rows = objective.weights(direction)
    return float(
        np.abs(rows[..., 0] + rows @ mean).max() + np.abs(rows * spread)[..., 1:].max(initial=0)
    )
