"""Directions under an L1 penalty. A full step along them lands on exact zeros."""

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...model.cholesky import Inverse, inverse_of
from ...model.objective import Objective, with_pull
from ..lbfgs import Pairs, two_loops

MOST_IN_PLAY = 800
MOST_ROUNDS = 30


def in_play(objective: Objective, beta: Floats, gradient: Floats) -> Ints | None:
    """The coefficients that are not zero, and the zeros keenest to move; None if too many."""
    held = (beta != 0) | (objective.penalised == 0)
    count = np.count_nonzero(held)
    if count > (MOST_IN_PLAY if objective.classes > 2 else 3 * MOST_IN_PLAY):
        return None
    mean, spread = objective.yardstick
    urge = objective.by_class(objective.subgradient(beta, gradient) * ~held) / np.hypot(
        mean, spread
    )
    urge = np.abs(urge).ravel()[objective.pinned :]
    keenest = np.argsort(-urge, kind="stable")[: max(count, 64)]
    held[keenest[urge[keenest] > 0]] = True
    return np.flatnonzero(held)


def proximal_newton(
    objective: Objective, beta: Floats, gradient: Floats, places: Ints, steepness: float
) -> Floats:
    """The way to the lowest point of Newton's bowl plus the L1 penalty."""
    hessian = objective.hessian(beta, places)
    # With softmax, or more terms than rows, the bowl has flat directions. Damping closes them.
    if objective.classes > 2 or len(places) > objective.matrix.rows / 2:
        hessian += np.diag(_centred_diagonal(objective, hessian, places) * min(steepness, 0.01))
    pull = objective.l1 * objective.penalised[places]
    direction = np.zeros_like(beta)
    direction[places] = beta[places] - _lasso(hessian, gradient[places], beta[places], pull)
    return direction


def _centred_diagonal(objective: Objective, hessian: Floats, places: Ints) -> Floats:
    mean, spread = objective.yardstick
    share = spread**2 / (spread**2 + mean**2)
    return (
        hessian.diagonal()
        * share[(places + objective.pinned) % len(share)]
        * objective.penalised[places]
    )


def _lasso(hessian: Floats, gradient: Floats, start: Floats, pull: Floats) -> Floats:
    """Minimise g·s + ½sᵀHs + Σ pull·|start + s| by guessing signs, on which it is a plain bowl."""
    point, slope, settled = start, gradient, False
    for _ in range(MOST_ROUNDS):
        steepest = with_pull(point, slope, pull)
        entering = (point == 0) & (np.abs(steepest) > 1e-11 * pull)
        if settled and not (entering & (pull > 0)).any():
            break
        signs = np.where(entering, -np.sign(steepest), np.sign(point)) * (pull > 0)
        free = (signs != 0) | (pull == 0)
        target, settled = _drop_crossers(hessian, slope + pull * signs, point, signs, free), True
        step = target - point
        change = (slope + pull * signs + 0.5 * hessian.dot(step)).dot(step)
        if change >= 0:
            target, settled = _first_crossing(hessian, slope + pull * signs, point, signs, free)
            if np.array_equal(target, point):
                break
        point = target
        slope = gradient + hessian.dot(point - start)
    return point


def _bottom(hessian: Floats, slope: Floats, point: Floats, free: Bools) -> Floats:
    """The bowl's lowest point when all but the free coefficients are zero."""
    target = point * free
    rows = hessian[free]
    target[free] -= inverse_of(rows[:, free])(slope[free] + rows.dot(target - point))
    return target


def _drop_crossers(
    hessian: Floats, slope: Floats, point: Floats, signs: Floats, free: Bools
) -> Floats:
    """Bold, and usually right: set every coefficient that would change sign to zero."""
    while True:
        target = _bottom(hessian, slope, point, free)
        if not (crossed := target * signs < 0).any():
            return target
        free = free & ~crossed


def _first_crossing(
    hessian: Floats, slope: Floats, point: Floats, signs: Floats, free: Bools
) -> tuple[Floats, bool]:
    """Timid, and always downhill: stop where the first one reaches zero. True if none does."""
    while True:
        target = _bottom(hessian, slope, point, free)
        crossed = target * signs < 0
        if not (backwards := crossed & (point == 0)).any():
            break
        free = free & ~backwards
    if not crossed.any():
        return target, True
    shares = point[crossed] / (point - target)[crossed]
    target = point + shares.min() * (target - point)
    target[np.flatnonzero(crossed)[shares.argmin()]] = 0
    return target, False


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
