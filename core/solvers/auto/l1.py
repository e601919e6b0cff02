"""Directions under an L1 penalty. A full step along them lands on exact zeros."""

from typing import NamedTuple

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...model.cholesky import Cholesky, Inverse
from ...model.objective import Objective
from ..lbfgs import Pairs, two_loop_recursion
from .l1_hessian import hessian_on
from .preconditioner import Preconditioner, hessian_is_cheap

MIN_WORKING_SET, MAX_WORKING_SET = 64, 800
MAX_ROUNDS = 30
MIN_ROUND_GAIN = 0.02  # a round that adds less than this share of the decrease is the last


def working_set(objective: Objective, beta: Floats, gradient: Floats) -> Ints | None:
    """The coefficients that are not zero, and the zeros furthest from optimal; None if too many."""
    if objective.size <= MIN_WORKING_SET:
        return np.arange(objective.size)
    active = (beta != 0) | (objective.penalised == 0)
    count = np.count_nonzero(active)
    if count > (MAX_WORKING_SET if objective.classes > 2 else 3 * MAX_WORKING_SET):
        return None
    by_class = objective.by_class(objective.subgradient(beta, gradient) * ~active)
    violation = np.abs(by_class / np.hypot(*objective.column_scales)).ravel()[objective.pinned :]
    worst = np.argsort(-violation, kind="stable")[: max(count, MIN_WORKING_SET)]
    active[worst[violation[worst] > 0]] = True
    return np.flatnonzero(active)


def proximal_newton(
    objective: Objective,
    preconditioner: Preconditioner,
    beta: Floats,
    gradient: Floats,
    indices: Ints,
) -> Floats:
    """The step to the minimum of the quadratic model plus the L1 penalty, on a working set."""
    hessian = hessian_on(objective, preconditioner, indices)
    penalty = objective.l1 * objective.penalised[indices]
    # Far from the optimum, polishing pays only where a new Hessian is costly.
    is_far = preconditioner.gradient_norm > 1e-3
    rounds = 1 if is_far and hessian_is_cheap(objective) else MAX_ROUNDS
    direction, start = np.zeros(len(beta)), beta[indices]
    direction[indices] = start - _lasso(hessian, gradient[indices], start, penalty, rounds)
    return direction


def _lasso(
    hessian: Floats, gradient: Floats, start: Floats, penalty: Floats, rounds: int
) -> Floats:
    """Minimise g·s + ½sᵀHs + Σ penalty·|start + s| by an active-set method.

    Each round guesses the coefficients' signs, and with signs fixed the problem is quadratic.
    """
    point, slope, settled, total = start, gradient, False, 0.0
    unpenalised = penalty == 0
    for _ in range(rounds):
        entering = (point == 0) & (np.abs(slope) > penalty * (1 + 1e-11))
        if settled and not np.count_nonzero(entering & ~unpenalised):
            break
        signs = np.sign(np.where(entering, -slope, point) * penalty)
        orthant = _Orthant(hessian, slope + penalty * signs, point, signs)
        free = (signs != 0) | unpenalised
        target, settled = orthant.zero_sign_changes(free), True
        if (decrease := orthant.decrease(target)) <= 0:
            target, settled = orthant.projected_search(free)
            if (decrease := orthant.decrease(target)) <= 0:
                break
        point, slope, total = target, gradient + hessian.dot(target - start), total + decrease
        if decrease < MIN_ROUND_GAIN * total:
            break
    return point


class _Orthant(NamedTuple):
    """The quadratic model around `point`, for as long as the coefficients keep these signs."""

    hessian: Floats
    slope: Floats
    point: Floats
    signs: Floats

    def decrease(self, target: Floats) -> float:
        step = target - self.point
        return -float((self.slope + 0.5 * self.hessian.dot(step)).dot(step))

    def minimum(self, free: Bools) -> Floats:
        """The minimum when all but the free coefficients are zero."""
        target, indices = self.point * free, free.nonzero()[0]
        rows = self.hessian.take(indices, 0)
        slope = self.slope.take(indices) + rows.dot(target - self.point)
        target[indices] -= Cholesky(rows.take(indices, 1))(slope)
        return target

    def zero_sign_changes(self, free: Bools) -> Floats:
        """Set every coefficient that would change sign to zero. This usually descends."""
        while True:
            target = self.minimum(free)
            if not np.count_nonzero(crossed := target * self.signs < 0):
                return target
            free = free ^ crossed

    def projected_search(self, free: Bools) -> tuple[Floats, bool]:
        """A projected search, which always descends. True if no coefficient stops at zero."""
        while True:
            target = self.minimum(free)
            crossed = target * self.signs < 0
            if not (backwards := crossed & (self.point == 0)).any():
                break
            free = free ^ backwards
        if not crossed.any():
            return target, True
        shares = self.point[crossed] / (self.point - target)[crossed]
        stops = np.quantile(shares, [0, 0.03, 0.1, 0.25, 0.5, 1], method="lower")[:, None]
        candidates = self.point + stops * (target - self.point)
        candidates[:, crossed] *= shares > stops
        return max(candidates, key=self.decrease), False


def orthant_wise(
    objective: Objective, beta: Floats, gradient: Floats, history: Pairs, solve: Inverse
) -> Floats:
    """Orthant-wise L-BFGS (OWL-QN), for a working set too large for a Hessian."""
    steepest = objective.subgradient(beta, gradient)
    free = (beta != 0) | (steepest != 0)
    pairs = tuple((s * free, y * free) for s, y in history if (s * free).dot(y) > 1e-100)
    direction = two_loop_recursion(steepest, pairs, lambda vector: solve(vector) * free)
    backwards = (beta == 0) & (direction * steepest * objective.penalised < 0)
    return direction * ~backwards
