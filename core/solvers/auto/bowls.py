"""Estimates of the Hessian, from cheap to exact, and when a better one is worth its cost."""

from functools import lru_cache
from math import inf, log
from typing import Literal, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from ...arrays import Floats
from ...model.cholesky import Inverse, inverse_of, inverse_root
from ...model.objective import LARGEST_HESSIAN, Objective

# diagonal: as if the features were uncorrelated. sample: the Hessian of some rows.
# blocks: as if each class were fitted alone. shared: one such block serves every class.
Kind = Literal["diagonal", "sample", "shared", "blocks", "exact"]

CHEAP = 2.0  # passes over the rows; a Hessian that costs no more is formed at every step
GOAL = 1e-9


class Bowl(NamedTuple):
    """How to make an estimate. States hold this recipe, since the matrix may be large."""

    kind: Kind
    beta: Floats
    steepness: float  # at `beta`
    spent: int = 0  # steps since the best kind was last made


def next_bowl(
    objective: Objective, bowl: Bowl | None, age: int, beta: Floats, steepness: float
) -> Bowl:
    """Keep the bowl of `age` steps ago, unless a new one would save more passes than it costs."""
    ladder = _ladder(objective.matrix.rows, objective.matrix.width, objective.size)
    if bowl is None and objective.sample:
        return Bowl("sample", beta, steepness)
    if ladder[-1][1] <= CHEAP:
        return Bowl(ladder[-1][0], beta, steepness)
    if bowl is None:
        return Bowl("diagonal" if ladder[0][1] > 2 * CHEAP else ladder[0][0], beta, steepness)
    gain = log(bowl.steepness / steepness) / age if steepness and bowl.steepness else 0.0
    passes_left = log(steepness / GOAL) / gain if gain > 0 else inf
    for kind, cost in reversed(ladder):
        # Far from the optimum any bowl soon goes stale, so wait for half its cost first.
        due = min(bowl.spent + age, 4 * age) >= cost / 2 and passes_left > cost + 4
        if due and kind == ladder[-1][0]:
            return Bowl(kind, beta, steepness)
        if due and bowl.kind != ladder[-1][0] and steepness < bowl.steepness / 10:
            return Bowl(kind, beta, steepness, bowl.spent + age)
    return bowl


def is_cheap(objective: Objective) -> bool:
    return (
        _ladder(objective.matrix.rows, objective.matrix.width, objective.size)[-1][1] <= 2 * CHEAP
    )


@lru_cache(maxsize=64)
def _ladder(rows: int, width: int, size: int) -> tuple[tuple[Kind, float], ...]:
    """The estimates that fit in memory, the best last, each with about how many passes it costs."""
    classes = -(-size // width)
    # In nanoseconds, roughly.
    one_pass = 60_000 + rows * (0.3 * width + 0.06 * size + 4 * classes)

    def cost(side: int) -> float:
        return (rows * side * (1 + side / 50) + side**3 / 50) / one_pass

    rungs: list[tuple[Kind, float]] = []
    if width > LARGEST_HESSIAN:
        return (("diagonal", inf),)
    if classes > 1 and (cost(size) > 8 * CHEAP or size > LARGEST_HESSIAN):
        fits = classes * width**2 <= LARGEST_HESSIAN**2
        rungs.append(("blocks", classes * cost(width)) if fits else ("shared", cost(width)))
    if size <= LARGEST_HESSIAN:
        rungs.append(("exact", cost(size)))
    return tuple(rungs)


# The last inverse made for each objective. Making it again gives the same numbers.
_latest: WeakKeyDictionary[Objective, tuple[Bowl, Inverse]] = WeakKeyDictionary()


def inverse(objective: Objective, bowl: Bowl) -> Inverse:
    """g → the bowl's estimate of H⁻¹g."""
    if bowl.kind == "diagonal":
        return _diagonal(objective)
    if bowl.kind in ("shared", "blocks"):
        return _for_each_class(objective, _remembered(objective, bowl))
    return _remembered(objective, bowl)


def _remembered(objective: Objective, bowl: Bowl) -> Inverse:
    latest = _latest.get(objective)
    if latest is None or latest[0] is not bowl:
        latest = _latest[objective] = bowl, _invert(objective, bowl)
    return latest[1]


def _invert(objective: Objective, bowl: Bowl) -> Inverse:
    if bowl.kind in ("sample", "exact"):
        return inverse_of(rows_for(objective, bowl.kind).hessian(bowl.beta))
    p = objective.loss.probabilities(objective.scores(bowl.beta))
    ridge = np.diag(objective.l2 * (np.arange(objective.matrix.width) > 0))
    if bowl.kind == "shared":
        root = inverse_root(objective.matrix.gram((p * (1 - p)).mean(axis=0)) + ridge)
        return lambda gradients: gradients @ root @ root.T
    roots = np.array([inverse_root(objective.matrix.gram(w) + ridge) for w in p * (1 - p)])
    return lambda gradients: np.matvec(roots, np.vecmat(gradients, roots))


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
    """Treat all classes alike, whichever is pinned.

    A shift that all classes share changes no probability, so its only curvature is L2's.
    """

    def solve_all(gradient: Floats) -> Floats:
        full = objective.gradient_by_class(gradient)
        if objective.l1 or not objective.l2:
            return objective.pin(solve(full))
        shared = average.dot(full)
        direction = solve(full - shared)
        return objective.pin(direction + (shared / objective.l2 - average.dot(direction)))

    average = np.full(objective.classes, 1 / objective.classes)
    return solve_all
