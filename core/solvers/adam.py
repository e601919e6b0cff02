"""Adam (Kingma and Ba, 2015): each coefficient has its own step size a.

m ← 0.9·m + 0.1·g          m̂ = m/(1 − 0.9ᵗ)
v ← 0.999·v + 0.001·g²     v̂ = v/(1 − 0.999ᵗ)
a = η/(√v̂ + ε)             β ← β − a·m̂
"""

from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from ..model.objective import Objective
from .base import Solver, Step

BETA1, BETA2, EPSILON = 0.9, 0.999, 1e-8


class AdamState(NamedTuple):
    beta: Floats
    m: Floats  # the running mean of g
    v: Floats  # the running mean of g²
    step_size: Floats
    t: int = 0


def init(beta: Floats, objective: Objective) -> AdamState:
    zeros = np.zeros_like(beta)
    return AdamState(beta, m=zeros, v=zeros, step_size=zeros)


def update(state: AdamState, objective: Objective, step: Step) -> AdamState:
    g, t = objective.gradient(state.beta), state.t + 1
    m = BETA1 * state.m + (1 - BETA1) * g
    v = BETA2 * state.v + (1 - BETA2) * g**2
    # Bias correction: both means start at zero.
    m_hat, v_hat = m / (1 - BETA1**t), v / (1 - BETA2**t)
    step_size = step.rate / (np.sqrt(v_hat) + EPSILON)
    beta = state.beta - step_size * m_hat
    return AdamState(objective.prox_l1(beta, step_size), m, v, step_size, t)


SOLVER = Solver(
    label="Adam",
    help="Momentum with a step size of its own for each coefficient, so scale matters less.",
    formula=(
        "m ← 0.9·m + 0.1·g;  v ← 0.999·v + 0.001·g²;  "
        "a ← η/(√[v/(1 − 0.999ᵗ)] + 10⁻⁸);  β ← β − a·m/(1 − 0.9ᵗ)"
    ),
    update=update,
    init=init,
    workings=lambda state: {"m": state.m, "v": state.v, "a": state.step_size, "t": state.t},
    worked={
        "m": "0.9·{old_m} + 0.1·{g}",
        "v": "0.999·{old_v} + 0.001·{g}²",
        "a": "{η}/(√({v}/(1 − 0.999^{t})) + 1e−8)",
        "β": "{β} − {a}·{m}/(1 − 0.9^{t})",
    },
    step_size="a",
)
