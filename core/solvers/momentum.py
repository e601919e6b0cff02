"""Momentum (Polyak's heavy ball): v ← 0.9·v − η·g, then β ← β + v."""

from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from ..model.objective import Objective
from .base import Solver, Step

MOMENTUM = 0.9


class MomentumState(NamedTuple):
    beta: Floats
    velocity: Floats


def update(state: MomentumState, objective: Objective, step: Step) -> MomentumState:
    velocity = MOMENTUM * state.velocity - step.rate * objective.gradient(state.beta)
    beta = objective.prox_l1(state.beta + velocity, step.rate)
    return MomentumState(beta, velocity=beta - state.beta)  # the move as L1 left it


SOLVER = Solver(
    label="Momentum",
    help="Gradient descent that keeps most of its last step, so it gathers speed along a valley.",
    formula=f"v ← {MOMENTUM}·v − η·g;  β ← β + v",
    update=update,
    init=lambda beta, objective: MomentumState(beta, np.zeros_like(beta)),
    workings=lambda state: {"v": state.velocity},
    worked={"β": "{β} + 0.9·{old_v} − {η}·{g}"},
)
