"""Estimates of the Hessian, from cheap to exact, and when a better one is worth its cost."""

from functools import lru_cache
from math import inf, log
from typing import Literal, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from ...arrays import Floats, Ints
from ...model.cholesky import Cholesky, Inverse, inverse_root
from ...model.objective import MAX_HESSIAN_SIZE, Objective

# diagonal: as if the features were uncorrelated. sample: the Hessian of some rows.
# blocks: as if each class were fitted alone. shared: one such block serves every class.
Kind = Literal["diagonal", "sample", "shared", "blocks", "exact"]

CHEAP = 1.5  # passes over the rows; a Hessian that costs no more is formed at every step
GOAL = 1e-9


class Bowl(NamedTuple):
    """How to make an estimate. States hold this recipe, since the matrix may be large."""

    kind: Kind
    beta: Floats
    steepness: float  # at `beta`
    damping: float = 0.0
    spent: int = 0  # steps since the best kind was last made


def next_bowl(objective: Objective, bowl: Bowl | None, age: int, here: Bowl) -> Bowl:
    """Keep the bowl of `age` steps ago, unless one made `here` saves more passes than it costs."""
    ladder = _ladder(objective.matrix.rows, objective.matrix.width, objective.size)
    best, best_cost = ladder[-1]
    if bowl is None and objective.sample:
        ample = objective.sample.matrix.rows >= 100 * objective.size
        if ample or best_cost > 2 * CHEAP:
            return here._replace(kind="sample")
    if best_cost <= CHEAP and (bowl is None or bowl.kind == best):
        return here
    if bowl is None:
        return here._replace(kind="diagonal" if ladder[0][1] > 2 * CHEAP else ladder[0][0])
    gain = log(bowl.steepness / here.steepness) / age if here.steepness and bowl.steepness else 0
    passes_left = log(here.steepness / GOAL) / gain if gain > 0 else inf
    for kind, cost in reversed(ladder):
        # Far from the optimum any bowl soon goes stale, so wait for half its cost first.
        due = min(bowl.spent + age, 4 * age) >= cost / 2 and passes_left > cost + 4
        if due and kind == best:
            return here._replace(kind=kind)
        if due and bowl.kind != best and here.steepness < bowl.steepness / 10:
            return here._replace(kind=kind, spent=bowl.spent + age)
    return bowl


def damped_hessian(objective: Objective, bowl: Bowl, among: Ints | None = None) -> Floats:
    """Damping is extra curvature, in standardised units. It reins in steps along flat floors."""
    rows = objective.sample if bowl.kind == "sample" and objective.sample else objective
    hessian = rows.hessian(bowl.beta, among)
    if bowl.damping:
        variances = np.tile(objective.column_scales[1] ** 2, objective.classes)[objective.pinned :]
        extra = bowl.damping * variances * objective.penalised
        hessian.ravel()[:: len(hessian) + 1] += extra if among is None else extra[among]
    return hessian


def is_cheap(objective: Objective) -> bool:
    return (
        _ladder(objective.matrix.rows, objective.matrix.width, objective.size)[-1][1] <= 3 * CHEAP
    )


@lru_cache(maxsize=64)
def _ladder(rows: int, width: int, size: int) -> tuple[tuple[Kind, float], ...]:
    """The estimates that fit in memory, the best last, each with about how many passes it costs."""
    classes = -(-size // width)
    # In nanoseconds, roughly.
    one_pass = 35_000 + rows * (0.3 * width + 0.06 * size + 4 * classes)

    def cost(side: int) -> float:
        return (rows * side * (1 + side / 50) + side**3 / 50) / one_pass

    rungs: list[tuple[Kind, float]] = []
    if width > MAX_HESSIAN_SIZE:
        return (("diagonal", inf),)
    if classes > 1 and (cost(size) > 8 * CHEAP or size > MAX_HESSIAN_SIZE):
        fits = classes * width**2 <= MAX_HESSIAN_SIZE**2
        rungs.append(("blocks", classes * cost(width)) if fits else ("shared", cost(width)))
    if size <= MAX_HESSIAN_SIZE:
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


def forget(objective: Objective) -> None:
    _latest.pop(objective, None)


def _remembered(objective: Objective, bowl: Bowl) -> Inverse:
    latest = _latest.get(objective)
    if latest is None or latest[0] is not bowl:
        latest = _latest[objective] = bowl, _invert(objective, bowl)
    return latest[1]


def _invert(objective: Objective, bowl: Bowl) -> Inverse:
    if bowl.kind in ("sample", "exact"):
        return Cholesky(damped_hessian(objective, bowl))
    p = objective.loss.probabilities(objective.scores(bowl.beta))
    ridge = np.diag(objective.l2 + bowl.damping * objective.column_scales[1] ** 2)
    ridge[0, 0] = 0
    if bowl.kind == "shared":
        root = inverse_root(objective.matrix.gram((p * (1 - p)).mean(axis=0)) + ridge)
        return lambda gradients: gradients @ root @ root.T
    grams = (_gram_of_heavy_rows(objective, weights) for weights in p * (1 - p))
    roots = np.array([inverse_root(gram + ridge) for gram in grams])
    return lambda gradients: np.matvec(roots, np.vecmat(gradients, roots))


def _gram_of_heavy_rows(objective: Objective, weights: Floats) -> Floats:
    """Most rows are far from any one class's frontier, and add less curvature than L2 does."""
    heavy = np.flatnonzero(weights > min(objective.l2, weights.mean() / 5))
    if len(heavy) > len(weights) / 2:
        return objective.matrix.gram(weights)
    block = objective.matrix.take(heavy)
    block *= np.sqrt(weights[heavy] / len(weights))[:, None]
    return block.T.dot(block)


def _diagonal(objective: Objective) -> Inverse:
    """The Hessian at β = 0, had the features no correlation."""
    mean, spread = objective.column_scales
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
        return objective.pin(direction + (shared / curvature - average.dot(direction)))

    average = np.full(objective.classes, 1 / objective.classes)
    # The floor keeps rounding error in a huge column from becoming a huge shift.
    curvature = objective.l2 + 1e-9 * np.hypot(*objective.column_scales) ** 2
    return solve_all
