"""Directions under an L1 penalty. A full step along them lands on exact zeros."""

from typing import NamedTuple

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...model.cholesky import Cholesky, Inverse
from ...model.objective import Objective
from ..lbfgs import Pairs, two_loops
from .bowls import Bowl, damped_hessian, is_cheap

FEW, MOST_IN_PLAY = 64, 800
MOST_ROUNDS = 30
ENOUGH = 0.02  # a round that adds less than this share of the fall is the last


def in_play(objective: Objective, beta: Floats, gradient: Floats) -> Ints | None:
    """The coefficients that are not zero, and the zeros keenest to move; None if too many."""
    if objective.size <= FEW:
        return np.arange(objective.size)
    held = (beta != 0) | (objective.penalised == 0)
    count = np.count_nonzero(held)
    if count > (MOST_IN_PLAY if objective.classes > 2 else 3 * MOST_IN_PLAY):
        return None
    mean, spread = objective.column_scales
    urge = objective.by_class(objective.subgradient(beta, gradient) * ~held) / np.hypot(
        mean, spread
    )
    urge = np.abs(urge).ravel()[objective.pinned :]
    keenest = np.argsort(-urge, kind="stable")[: max(count, FEW)]
    held[keenest[urge[keenest] > 0]] = True
    return np.flatnonzero(held)


def proximal_newton(objective: Objective, bowl: Bowl, gradient: Floats, places: Ints) -> Floats:
    """The way to the lowest point of Newton's bowl plus the L1 penalty."""
    beta, hessian = bowl.beta, damped_hessian(objective, bowl, places)
    pull = objective.l1 * objective.penalised[places]
    # Far from the optimum, polishing pays only where a new Hessian is dear.
    rounds = 1 if bowl.steepness > 1e-3 and is_cheap(objective) else MOST_ROUNDS
    direction, start = np.zeros(len(beta)), beta[places]
    direction[places] = start - _lasso(hessian, gradient[places], start, pull, rounds)
    return direction


def _lasso(hessian: Floats, gradient: Floats, start: Floats, pull: Floats, rounds: int) -> Floats:
    """Minimise g·s + ½sᵀHs + Σ pull·|start + s| by guessing signs, on which it is a plain bowl."""
    point, slope, settled, fallen = start, gradient, False, 0.0
    unpenalised = pull == 0
    for _ in range(rounds):
        entering = (point == 0) & (np.abs(slope) > pull * (1 + 1e-11))
        if settled and not np.count_nonzero(entering & ~unpenalised):
            break
        signs = np.sign(np.where(entering, -slope, point) * pull)
        face = _Face(hessian, slope + pull * signs, point, signs)
        free = (signs != 0) | unpenalised
        target, settled = face.drop_crossers(free), True
        if (fall := face.fall(target)) <= 0:
            target, settled = face.part_way(free)
            if (fall := face.fall(target)) <= 0:
                break
        point, slope, fallen = target, gradient + hessian.dot(target - start), fallen + fall
        if fall < ENOUGH * fallen:
            break
    return point


class _Face(NamedTuple):
    """The bowl around `point`, for as long as the coefficients keep these signs."""

    hessian: Floats
    slope: Floats
    point: Floats
    signs: Floats

    def fall(self, target: Floats) -> float:
        step = target - self.point
        return -float((self.slope + 0.5 * self.hessian.dot(step)).dot(step))

    def bottom(self, free: Bools) -> Floats:
        """Its lowest point when all but the free coefficients are zero."""
        target, places = self.point * free, free.nonzero()[0]
        rows = self.hessian.take(places, 0)
        slope = self.slope.take(places) + rows.dot(target - self.point)
        target[places] -= Cholesky(rows.take(places, 1))(slope)
        return target

    def drop_crossers(self, free: Bools) -> Floats:
        """Bold, and usually right: set every coefficient that would change sign to zero."""
        while True:
            target = self.bottom(free)
            if not np.count_nonzero(crossed := target * self.signs < 0):
                return target
            free = free ^ crossed

    def part_way(self, free: Bools) -> tuple[Floats, bool]:
        """Timid, and always downhill: each stops as it reaches zero. True if none does."""
        while True:
            target = self.bottom(free)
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
        return max(candidates, key=self.fall), False


def orthant_direction(
    objective: Objective, beta: Floats, gradient: Floats, history: Pairs, guess: Inverse
) -> Floats:
    """L-BFGS among the coefficients that are free to move, for more than a Hessian can hold."""
    steepest = objective.subgradient(beta, gradient)
    free = (beta != 0) | (steepest != 0)
    pairs = tuple((s * free, y * free) for s, y in history if (s * free).dot(y) > 1e-100)
    direction = two_loops(steepest, pairs, lambda vector: guess(vector) * free)
    backwards = (beta == 0) & (direction * steepest * objective.penalised < 0)
    return direction * ~backwards
