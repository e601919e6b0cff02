"""Estimates of the Hessian, from cheap to exact, and when a better one is worth its cost."""

from math import inf, log
from typing import Literal, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from ...arrays import Floats
from ...model.cholesky import Inverse, inverse_of, inverse_root
from ...model.objective import LARGEST_HESSIAN, Objective

# diagonal: as if the features were uncorrelated. sample: the Hessian of some rows.
# shared: one block for all classes, where the whole is too large. exact: the Hessian.
Kind = Literal["diagonal", "sample", "shared", "exact"]

CHEAP = 2.0  # passes over the rows; a Hessian that costs no more is formed at every step
GOAL = 1e-9


class Bowl(NamedTuple):
    """How to make an estimate. States hold this recipe, since the matrix may be large."""

    kind: Kind
    beta: Floats
    steepness: float  # at `beta`


def next_bowl(
    objective: Objective, bowl: Bowl | None, age: int, beta: Floats, steepness: float
) -> Bowl:
    """Keep the bowl of `age` steps ago, unless a new one would save more passes than it costs."""
    best, cost = _best_kind(objective)
    if bowl is None and objective.sample:
        return Bowl("sample", beta, steepness)
    if cost <= CHEAP:
        return Bowl(best, beta, steepness)
    if bowl is None:
        return Bowl("diagonal" if cost > 2 * CHEAP else best, beta, steepness)
    gain = log(bowl.steepness / steepness) / age if steepness and bowl.steepness else 0.0
    passes_left = log(steepness / GOAL) / gain if gain > 0 else inf
    if age >= cost / 2 and passes_left > cost + 4:
        return Bowl(best, beta, steepness)
    return bowl


def _best_kind(objective: Objective) -> tuple[Kind, float]:
    """The best estimate that fits in memory, and about how many passes it costs."""
    rows, width, size = objective.matrix.rows, objective.matrix.width, objective.size
    if width > LARGEST_HESSIAN:
        return "diagonal", inf
    side = size if size <= LARGEST_HESSIAN else width
    # In nanoseconds, roughly.
    one_pass = 60_000 + rows * (0.3 * width + 0.06 * size + 4 * size / width)
    factoring = rows * side * (1 + side / 50) + side**3 / 50
    return "exact" if side == size else "shared", factoring / one_pass


# The last inverse made for each objective. Making it again gives the same numbers.
_latest: WeakKeyDictionary[Objective, tuple[Bowl, Inverse]] = WeakKeyDictionary()


def inverse(objective: Objective, bowl: Bowl) -> Inverse:
    """g → the bowl's estimate of H⁻¹g."""
    if bowl.kind == "diagonal":
        return _diagonal(objective)
    if bowl.kind == "shared":
        return _for_each_class(objective, _remembered(objective, bowl))
    return _remembered(objective, bowl)


def _remembered(objective: Objective, bowl: Bowl) -> Inverse:
    latest = _latest.get(objective)
    if latest is None or latest[0] is not bowl:
        latest = _latest[objective] = bowl, _invert(objective, bowl)
    return latest[1]


def _invert(objective: Objective, bowl: Bowl) -> Inverse:
    if bowl.kind != "shared":
        return inverse_of(rows_for(objective, bowl.kind).hessian(bowl.beta))
    p = objective.loss.probabilities(objective.scores(bowl.beta))
    ridge = objective.l2 * (np.arange(objective.matrix.width) > 0)
    root = inverse_root(objective.matrix.gram((p * (1 - p)).mean(axis=0)) + np.diag(ridge))
    return lambda gradients: gradients @ root @ root.T


def rows_for(objective: Objective, kind: Kind) -> Objective:
    return objective.sample if kind == "sample" and objective.sample else objective


def _diagonal(objective: Objective) -> Inverse:
    """The Hessian at β = 0, had the features no correlation."""
    mean, spread = objective.yardstick
    weight = 1 / 4 if objective.classes == 2 else 1 / objective.classes
    curvature = weight * spread**2 + objective.l2 * (np.arange(len(mean)) > 0)

    def solve(gradient: Floats) -> Floats:
        direction = (gradient - gradient[..., :1] * mean) / curvature
        direction[..., 0] -= direction @ mean
        return direction

    return solve if objective.classes == 2 else _for_each_class(objective, solve)


def _for_each_class(objective: Objective, solve: Inverse) -> Inverse:
    """Treat all classes alike, whichever is pinned."""
    return lambda gradient: objective.pin(solve(objective.gradient_by_class(gradient)))
