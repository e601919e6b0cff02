"""How far to go along a downhill direction."""

from ..arrays import Floats
from ..model.objective import Objective

ENOUGH = 1e-4
ROUNDING = 1e-14
MOST_HALVINGS = 200


def backtrack(
    objective: Objective, beta: Floats, value: float, direction: Floats, promised: float
) -> tuple[float, float]:
    """Halve the step β − α·d until the objective falls by a fair share of `promised` (g·d).

    Returns α and the objective there; α is 0 if no step helps.
    """
    length = 1.0
    for _ in range(MOST_HALVINGS):
        reached = objective.value(beta - length * direction)
        # Near the optimum the fall is smaller than rounding error, and must not be refused.
        if reached <= value - ENOUGH * length * promised + ROUNDING * value:
            return length, reached
        length /= 2
    return 0.0, value
