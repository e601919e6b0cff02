"""L-BFGS: β ← β − α·d, where d ≈ H⁻¹g and a line search finds α.

Each step s and its change in gradient y show the curvature along s, since H·s ≈ y. The last ten
such pairs stand in for H.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from ..model.objective import Objective
from .base import CROSS_ENTROPY_ONLY, Solver, Step
from .line_search import backtrack

MEMORY = 10
Pairs = tuple[tuple[Floats, Floats], ...]  # (change in β, change in g), oldest first


class LbfgsState(NamedTuple):
    beta: Floats
    value: float
    gradient: Floats
    direction: Floats
    length: float = 0.0
    history: Pairs = ()


def init(beta: Floats, objective: Objective) -> LbfgsState:
    return LbfgsState(beta, *objective.value_and_gradient(beta), np.zeros_like(beta))


def update(state: LbfgsState, objective: Objective, step: Step) -> LbfgsState:
    direction = two_loop_recursion(state.gradient, state.history)
    moved = backtrack(objective, state.beta, state.value, state.gradient, direction)
    history = remember(state.history, moved.beta - state.beta, moved.gradient - state.gradient)
    return LbfgsState(moved.beta, moved.value, moved.gradient, direction, moved.length, history)


def remember(history: Pairs, s: Floats, y: Floats) -> Pairs:
    """The history with a new pair. One without positive curvature, s·y, restarts it."""
    return (*history, (s, y))[-MEMORY:] if s.dot(y) > 1e-100 else ()


def two_loop_recursion(
    gradient: Floats, history: Pairs, preconditioner: Callable[[Floats], Floats] = np.copy
) -> Floats:
    """The two-loop recursion: H⁻¹g for the BFGS estimate of H, which is never formed.

    `preconditioner` multiplies by the first estimate of H⁻¹; by default, the identity.
    """
    q, alphas = gradient, []
    for s, y in reversed(history):
        alphas.append(s.dot(q) / s.dot(y))
        q = q - alphas[-1] * y
    direction = preconditioner(q)
    if history:  # scale the first estimate to the latest curvature
        s, y = history[-1]
        direction = direction * (s.dot(y) / y.dot(preconditioner(y)))
    for s, y in history:
        direction = direction + (alphas.pop() - y.dot(direction) / s.dot(y)) * s
    return direction


SOLVER = Solver(
    label="L-BFGS",
    help="Learns the curvature from its last ten steps. It is scikit-learn's default.",
    formula="d ≈ H⁻¹g, from the last ten steps;  β ← β − α·d",
    update=update,
    init=init,
    uses=frozenset(),
    losses=CROSS_ENTROPY_ONLY,
    supports_l1=False,
    workings=lambda state: {"d": state.direction, "α": state.length},
    worked={"β": "{β} − {α}·{d}"},
)
