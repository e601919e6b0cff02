"""The Hessian of a step under L1. A costly one serves several steps, and strengths of a path."""

from math import isinf
from weakref import WeakKeyDictionary

import numpy as np

from ...arrays import Floats, Ints
from ...model.matrix import Matrix
from ...model.objective import Objective
from .preconditioner import CHEAP, Preconditioner, add_damping, hessian_cost, undamped_hessian

MIN_GAIN = 4  # an estimate serves for as long as each step divides the gradient by this
SPARE_SHARE = 0.25  # it covers this many more coefficients than the working set, which may grow
MAX_KEPT_SIZE = 1000  # coefficients; with more, a second matrix is a burden, and factoring is slow

# The last one made on each matrix, with its `among`. Making it again gives the same numbers.
_cache: WeakKeyDictionary[Matrix, tuple[Ints, Floats]] = WeakKeyDictionary()


def choose_hessian(
    objective: Objective,
    current: Preconditioner | None,
    exact: Preconditioner,
    gradient: Floats,
    working_set: Ints,
) -> Preconditioner:
    """`current` if it still serves; otherwise `exact`, or a subsample's at the same β."""
    gaining = current is None or exact.gradient_norm < current.gradient_norm / MIN_GAIN
    is_first = current is None or isinf(current.gradient_norm)
    if objective.subsample and (is_first or (gaining and current and current.kind == "subsample")):
        exact = exact._replace(kind="subsample")
    if hessian_cost(objective) <= CHEAP or len(working_set) > MAX_KEPT_SIZE:
        return exact
    covered = current.among if current and gaining else None
    if current and covered is not None and np.isin(working_set, covered, kind="table").all():
        return current._replace(gradient_norm=exact.gradient_norm, damping=exact.damping)
    steepest = np.argsort(-np.abs(gradient), kind="stable")
    return exact._replace(
        among=np.union1d(working_set, steepest[: int(len(working_set) * (1 + SPARE_SHARE))])
    )


def hessian_on(objective: Objective, chosen: Preconditioner, working_set: Ints) -> Floats:
    """The chosen estimate, damped, for the coefficients of the working set."""
    if chosen.among is None:
        hessian = undamped_hessian(objective, chosen, working_set)
    else:
        places = np.searchsorted(chosen.among, working_set)
        hessian = _reusable(objective, chosen, chosen.among)[np.ix_(places, places)]
    return add_damping(objective, hessian, chosen.damping, working_set)


def _reusable(objective: Objective, chosen: Preconditioner, among: Ints) -> Floats:
    if (cached := _cache.pop(objective.matrix, None)) is None or cached[0] is not among:
        del cached  # before the next takes its memory
        cached = among, undamped_hessian(objective, chosen, among)
    _cache[objective.matrix] = cached
    return cached[1]


def forget_hessian(objective: Objective) -> None:
    """Free its memory."""
    _cache.pop(objective.matrix, None)
