"""Adam: β ← β − η·m̂/√v̂, where m and v are running means of g and g²."""

from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from ..model.objective import Objective
from .base import Solver, Step

BETA1, BETA2, EPSILON = 0.9, 0.999, 1e-8


class AdamState(NamedTuple):
    beta: Floats
    mean: Floats
    square: Floats
    t: int = 0


def update(state: AdamState, objective: Objective, step: Step) -> AdamState:
    gradient, t = objective.gradient(state.beta), state.t + 1
    mean = BETA1 * state.mean + (1 - BETA1) * gradient
    square = BETA2 * state.square + (1 - BETA2) * gradient**2
    # Both means start at zero; dividing by 1 − keptᵗ removes that bias.
    rates = step.rate / (np.sqrt(square / (1 - BETA2**t)) + EPSILON)
    beta = state.beta - rates * mean / (1 - BETA1**t)
    return AdamState(objective.prox_l1(beta, rates), mean, square, t)


SOLVER = Solver(
    label="Adam",
    help="Momentum with a step size of its own for each coefficient, so scale matters less.",
    formula=(
        "m ← 0.9·m + 0.1·g;  v ← 0.999·v + 0.001·g²;  "
        "β ← β − η·[m/(1 − 0.9ᵗ)] / (√[v/(1 − 0.999ᵗ)] + 10⁻⁸)"
    ),
    update=update,
    init=lambda beta, objective: AdamState(beta, np.zeros_like(beta), np.zeros_like(beta)),
    workings=lambda state: {"m": state.mean, "v": state.square, "t": state.t},
    worked={
        "m": "0.9·{old_m} + 0.1·{g}",
        "v": "0.999·{old_v} + 0.001·{g}²",
        "β": "{β} − {η}·({m}/(1 − 0.9^{t})) / (√({v}/(1 − 0.999^{t})) + 1e−8)",
    },
)
