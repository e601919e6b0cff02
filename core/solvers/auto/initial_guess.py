"""Where `auto` begins: a warm start, or a cheap guess that is usually close to the optimum."""

from collections.abc import Callable
from math import log

import numpy as np

from ...arrays import Floats
from ...model.cholesky import Cholesky
from ...model.objective import Objective
from ..line_search import LineSearchResult
from .preconditioner import hessian_is_cheap

MAX_R_SQUARED = 0.8  # past this, the discriminant is steeper than the optimum


def initial_guess(
    objective: Objective, start: Floats, rough_optimum: Callable[[Objective, Floats], Floats]
) -> tuple[LineSearchResult, bool]:
    """The first of these that beats β = 0: `start`, a subsample's optimum, Fisher's discriminant.

    Also whether β has moved from `start`, which counts as a step.
    """
    zero, subsample = np.zeros(objective.size), objective.subsample
    at_zero, given = log(objective.classes), bool(np.count_nonzero(start))
    if given and (point := _evaluated(objective, start)).value < at_zero:
        return point, False
    if (
        subsample
        and (point := _evaluated(objective, rough_optimum(subsample, zero))).value < at_zero
    ):
        return point, True
    simple = objective.classes == 2 and not objective.l1 and hessian_is_cheap(objective)
    if simple and (point := _evaluated(objective, _discriminant(objective))).value < at_zero:
        return point, True
    return _evaluated(objective, zero), given


def first_step_scale(decrement: float) -> float:
    """What to multiply a two-class step from β = 0 by: curvature peaks there, so it falls short.

    The step's `decrement` g·d is the R² of a least-squares line. It is over 1 only when the
    preconditioner has ignored correlations, and then the step is too long.
    """
    return 1 / (1 - min(decrement, 0.6)) if decrement < 1 else 0.75 / decrement


def _evaluated(objective: Objective, beta: Floats) -> LineSearchResult:
    return LineSearchResult(1.0, beta, *objective.value_and_gradient(beta))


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
    r_squared = min((float(line.dot(moments)) - share**2) / variance, MAX_R_SQUARED)
    scale = 1 / (variance * (1 - r_squared))
    beta = line * scale
    beta[0] += log(share / (1 - share)) - scale * (share + r_squared * (0.5 - share))
    return beta
