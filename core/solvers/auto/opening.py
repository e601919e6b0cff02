"""The first leap, to a cheap guess that is usually close to the optimum."""

from collections.abc import Callable
from math import log

import numpy as np

from ...arrays import Floats
from ...model.cholesky import Cholesky
from ...model.objective import Objective
from ..line_search import Move
from .bowls import is_cheap

MOST_EXPLAINED = 0.8


def opening(
    objective: Objective, start: Floats, rough_optimum: Callable[[Objective, Floats], Floats]
) -> tuple[Move, bool]:
    """Where to go on from, and whether that is a leap. Anything worse than zero is given up."""
    zero, sample = np.zeros(objective.size), objective.sample
    at_zero, given = log(objective.classes), bool(np.count_nonzero(start))
    if given and (at := _at(objective, start)).value < at_zero:
        return at, False
    if sample and (at := _at(objective, rough_optimum(sample, zero))).value < at_zero:
        return at, True
    simple = objective.classes == 2 and not objective.l1 and is_cheap(objective)
    if simple and (at := _at(objective, _discriminant(objective))).value < at_zero:
        return at, True
    return _at(objective, zero), given


def stretch(promised: float) -> float:
    """For two classes the curvature is greatest at β = 0, so a first step from there falls short.

    Its g·d is the R² of a straight line. Over 1, the bowl has ignored correlations.
    """
    return 1 / (1 - min(promised, 0.6)) if promised < 1 else 0.75 / promised


def _at(objective: Objective, beta: Floats) -> Move:
    return Move(1.0, beta, *objective.value_and_gradient(beta))


def _discriminant(objective: Objective) -> Floats:
    """Fisher's linear discriminant: the least-squares line, steepened by how well it fits.

    For normal classes it estimates the same β, and it saves about three of Newton's steps.
    """
    moments = objective.matrix.average(objective.targets)
    share = float(moments[0])
    if not 0 < share < 1:
        return np.zeros(objective.size)
    variance = share * (1 - share)
    gram = objective.matrix.gram()
    if objective.l2:
        gram += np.diag(objective.penalised * (4 * objective.l2 / variance))
    line = Cholesky(gram)(moments)
    explained = min((float(line.dot(moments)) - share**2) / variance, MOST_EXPLAINED)
    stretch = 1 / (variance * (1 - explained))
    beta = line * stretch
    beta[0] += log(share / (1 - share)) - stretch * (share + explained * (0.5 - share))
    return beta
