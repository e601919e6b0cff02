"""L-BFGS: β ← β − α·d, where d ≈ H⁻¹g is pieced together from the last few steps."""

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
    direction = two_loops(state.gradient, state.history)
    moved = backtrack(objective, state.beta, state.value, state.gradient, direction)
    history = remember(state.history, moved.beta - state.beta, moved.gradient - state.gradient)
    return LbfgsState(moved.beta, moved.value, moved.gradient, direction, moved.length, history)


def remember(history: Pairs, s: Floats, y: Floats) -> Pairs:
    return (*history, (s, y))[-MEMORY:] if s.dot(y) > 1e-100 else ()


def two_loops(
    gradient: Floats, history: Pairs, guess: Callable[[Floats], Floats] = np.copy
) -> Floats:
    """Multiply g by the estimate of H⁻¹ without ever forming it. `guess` is the first estimate."""
    direction, shares = gradient, []
    for s, y in reversed(history):
        shares.append(s.dot(direction) / s.dot(y))
        direction = direction - shares[-1] * y
    direction = guess(direction)
    if history:
        s, y = history[-1]
        direction = direction * (s.dot(y) / y.dot(guess(y)))
    for s, y in history:
        direction = direction + (shares.pop() - y.dot(direction) / s.dot(y)) * s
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
