"""Newton's method, undamped: β ← β − H⁻¹g, with H = XᵀWX/n and W = p(1 − p)."""

from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from ..errors import InputError
from ..model.objective import MAX_HESSIAN_SIZE, Objective
from .base import CROSS_ENTROPY_ONLY, SingularHessian, Solver, Step


class NewtonState(NamedTuple):
    beta: Floats
    direction: Floats


def update(state: NewtonState, objective: Objective, step: Step) -> NewtonState:
    gradient, hessian = objective.gradient(state.beta), objective.hessian(state.beta)
    try:
        direction = np.linalg.solve(hessian, gradient)
    except np.linalg.LinAlgError as error:
        raise SingularHessian from error
    return NewtonState(state.beta - direction, direction)


def init(beta: Floats, objective: Objective) -> NewtonState:
    if objective.size > MAX_HESSIAN_SIZE:
        raise InputError(
            f"Newton's method forms the whole Hessian, which is too large for more than "
            f"{MAX_HESSIAN_SIZE:,} coefficients; this model has {objective.size:,}. "
            "Use the Automatic solver (auto) or L-BFGS (lbfgs)."
        )
    return NewtonState(beta, np.zeros_like(beta))


SOLVER = Solver(
    label="Newton's method",
    help="Fits a bowl to the loss and jumps to its bottom. A handful of steps, no learning rate.",
    formula="solve H·d = g;  β ← β − d",
    update=update,
    init=init,
    uses=frozenset(),
    losses=CROSS_ENTROPY_ONLY,
    supports_l1=False,
    uses_hessian=True,
    workings=lambda state: {"d": state.direction},
    worked={"β": "{β} − {d}"},
)
