"""Adam: β ← β − η·m̂/√v̂, where m and v are running means of g and g²."""

from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from ..model.objective import Objective
from .base import Solver, Step

KEPT_MEAN, KEPT_SQUARE, EPSILON = 0.9, 0.999, 1e-8


class Moments(NamedTuple):
    beta: Floats
    mean: Floats
    square: Floats
    t: int = 0


def update(state: Moments, objective: Objective, step: Step) -> Moments:
    gradient, t = objective.gradient(state.beta), state.t + 1
    mean = KEPT_MEAN * state.mean + (1 - KEPT_MEAN) * gradient
    square = KEPT_SQUARE * state.square + (1 - KEPT_SQUARE) * gradient**2
    # Both means start at zero; dividing by 1 − keptᵗ removes that bias.
    rates = step.rate / (np.sqrt(square / (1 - KEPT_SQUARE**t)) + EPSILON)
    beta = state.beta - rates * mean / (1 - KEPT_MEAN**t)
    return Moments(objective.shrink(beta, rates), mean, square, t)


SOLVER = Solver(
    label="Adam",
    help="Momentum with a step size of its own for each coefficient, so scale matters less.",
    formula=(
        "m ← 0.9·m + 0.1·g;  v ← 0.999·v + 0.001·g²;  "
        "β ← β − η·[m/(1 − 0.9ᵗ)] / (√[v/(1 − 0.999ᵗ)] + 10⁻⁸)"
    ),
    update=update,
    first=lambda beta, objective: Moments(beta, np.zeros_like(beta), np.zeros_like(beta)),
    workings=lambda state: {"m": state.mean, "v": state.square, "t": state.t},
    worked={
        "m": "0.9·{old_m} + 0.1·{g}",
        "v": "0.999·{old_v} + 0.001·{g}²",
        "β": "{β} − {η}·({m}/(1 − 0.9^{t})) / (√({v}/(1 − 0.999^{t})) + 1e−8)",
    },
)
