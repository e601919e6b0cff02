"""One step of `auto`, and the loop that takes it to the optimum."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from math import inf, isnan, nan
from typing import NamedTuple

import numpy as np

from ...arrays import Floats
from ...model.cholesky import Cholesky
from ...model.objective import Objective
from ..base import Step
from ..lbfgs import Pairs, remember, two_loops
from ..line_search import Move, backtrack
from . import sparse
from .bowls import Bowl, forget, inverse, next_bowl
from .opening import opening, stretch

EXACT = 1e-10
ROUGH = 1e-2  # a sample's optimum is no nearer than this to the real one
MAX_STEPS = 5000
NEGLIGIBLE = 1e-19  # a fall in the objective; PATIENCE such steps in a row end the search
PATIENCE = 8
WELL_CONDITIONED, SINGULAR = 1e-8, 1e-13  # bounds on `Cholesky.least_pivot`
SHORT_STEP = 0.5  # in log-odds. Under 1 proves that an optimum is near; the rest is a margin


class Search(NamedTuple):
    beta: Floats
    direction: Floats
    length: float = 0.0
    # The rest describes `objective.centred`, where far offsets cost no digits.
    at: Move | None = None
    steepness: float = inf
    bowl: Bowl | None = None
    age: int = 0  # steps taken with this bowl
    history: Pairs = ()  # corrects the bowl, as in L-BFGS
    damping: float = 0.0
    idle: int = 0

    @property
    def gradient(self) -> Floats | None:
        """At `beta`, unless features lie far from zero: `Objective.gradient_norm` then ignores it."""
        return self.at.gradient if self.at else None

    @property
    def at_rest(self) -> bool:
        """Rounding error allows no further progress, or X holds a NaN."""
        return self.idle >= PATIENCE or isnan(self.steepness)


def first(beta: Floats, objective: Objective) -> Search:
    return Search(beta, np.zeros(len(beta)))


def update(state: Search, objective: Objective, step: Step | None = None) -> Search:
    if state.at_rest:
        return state._replace(length=0.0) if state.length else state
    centred = objective.centred
    if state.at is None:
        start = objective.recentre(state.beta)
        at, leapt = opening(centred, start, rough_optimum)
        beta = objective.recentre(at.beta, back=True)
        steepness = centred.gradient_norm(at.beta, at.gradient)
        state = Search(beta, state.beta - beta, 1.0, at, steepness)
        if leapt or state.at_rest:
            return state
    state = _step(state, centred)
    if centred is objective:
        return state
    return state._replace(
        beta=objective.recentre(state.beta, back=True),
        direction=objective.recentre(state.direction, back=True),
    )


def rough_optimum(sample: Objective, start: Floats) -> Floats:
    """A few steps at most, since a sample may be separated where the whole is not."""
    return _descend(first(start, sample), sample, ROUGH, 12)[0]


def _step(state: Search, objective: Objective) -> Search:
    assert state.at is not None
    beta, value, gradient = state.at.beta, state.at.value, state.at.gradient
    bowl, history, stop_at_zero = state.bowl, state.history, False
    here = Bowl("exact", beta, state.steepness, _damping(state, objective))
    if not objective.l1:
        bowl = next_bowl(objective, bowl, state.age, here)
        history, guess = history if bowl is state.bowl else (), inverse(objective, bowl)
        direction = two_loops(gradient, history, guess)
    elif (places := sparse.in_play(objective, beta, gradient)) is not None:
        # A sample's Hessian serves for as long as each step gains well.
        gaining = bowl is None or (bowl.kind == "sample" and state.steepness < bowl.steepness / 4)
        bowl = here._replace(kind="sample") if gaining and objective.sample else here
        direction = sparse.proximal_newton(objective, bowl, gradient, places)
    else:
        bowl, stop_at_zero = here._replace(kind="diagonal"), True
        guess = inverse(objective, bowl)
        direction = sparse.orthant_direction(objective, beta, gradient, history, guess)

    if state.bowl is None and objective.classes == 2 and not np.count_nonzero(beta):
        direction = direction * stretch(float(gradient.dot(direction)))
    moved = backtrack(objective, beta, value, gradient, direction, stop_at_zero)
    change = moved.beta - beta
    if stop_at_zero and moved.length:
        direction = -change / moved.length
    return Search(
        moved.beta,
        direction,
        moved.length,
        moved,
        objective.gradient_norm(moved.beta, moved.gradient),
        bowl,
        state.age + 1 if bowl is state.bowl else 1,
        remember(history, change, moved.gradient - gradient),
        here.damping,
        state.idle + 1 if _is_idle(objective, bowl, state.steepness, moved) else 0,
    )


def _is_idle(objective: Objective, bowl: Bowl, steepness: float, moved: Move) -> bool:
    """The step gained nothing, or crept along a valley too flat for Cholesky to measure."""
    if not moved.promised > NEGLIGIBLE:
        return True
    creeping = steepness < 1e-6 and not (objective.l1 or objective.l2)
    return creeping and _least_pivot(objective, bowl) < SINGULAR


def _least_pivot(objective: Objective, bowl: Bowl) -> float:
    """NaN for a bowl that is not a whole Hessian."""
    solve = inverse(objective, bowl)
    return solve.least_pivot if isinstance(solve, Cholesky) else nan


def _damping(state: Search, objective: Objective) -> float:
    """Levenberg and Marquardt's rule: more after a step that was cut back hard, else less."""
    if state.bowl is None:
        # L1 adds no curvature, and softmax or more terms than rows leave flat directions.
        wide = 2 * objective.size > objective.matrix.rows
        flat = objective.l1 and (objective.classes > 2 or wide)
        return min(state.steepness, 0.01) / 30 if flat else 0.0
    if state.length < 0.25:
        return min(max(10 * state.damping, state.steepness / 30), 1.0)
    return state.damping / 5 if state.length == 1 else state.damping


def _last_step(state: Search, objective: Objective, tolerance: float) -> Floats | None:
    """None while there is further to go: the gradient may be flat only because the valley is long.

    Otherwise the next step, if steps shrink so fast that it needs no pass to vouch for it, or zero.
    """
    if not state.steepness < tolerance or state.at is None:
        return None
    if objective.l1 or state.bowl is None:
        return np.zeros(objective.size)
    direction = two_loops(state.at.gradient, state.history, inverse(objective, state.bowl))
    if (promised := state.at.gradient.dot(direction)) >= tolerance:
        return None
    return direction * (state.length == 1 and promised < state.at.promised / 16)


_watcher: ContextVar[Callable[[], None]] = ContextVar("watcher", default=lambda: None)


@contextmanager
def watched(pause: Callable[[], None]) -> Iterator[None]:
    """Within this, every search for an optimum calls `pause` at each step. It may raise."""
    token = _watcher.set(pause)
    try:
        yield
    finally:
        _watcher.reset(token)


def check_in() -> None:
    """Call the function that `watched` was given."""
    _watcher.get()()


class Result(NamedTuple):
    beta: Floats
    steps: int
    converged: bool  # the gradient is under the tolerance
    proved: bool  # without a penalty: the last step shows a finite optimum to be at hand


def _descend(
    state: Search, objective: Objective, tolerance: float, max_steps: int
) -> tuple[Floats, int, Search]:
    """Go on until the search settles, rests or has taken `max_steps`."""
    centred, steps = objective.centred, 0
    while (last := _last_step(state, centred, tolerance)) is None:
        if state.at_rest or steps == max_steps:
            return state.beta, steps, state
        check_in()
        state, steps = update(state, objective), steps + 1
    return state.beta - objective.recentre(last, back=True), steps, state


def _is_proof(state: Search, objective: Objective) -> bool:
    """Whether the last step was Newton's, or nearly, and short. On separated data none is."""
    if state.bowl is None or state.damping or objective.matrix.outliers:
        return False
    if not _least_pivot(objective.centred, state.bowl) > WELL_CONDITIONED:
        return False
    is_newtons = state.bowl.kind == "exact" and state.age == 1 and objective.classes == 2
    change = np.abs(objective.scores(state.direction)).max()
    return bool(change < (SHORT_STEP if is_newtons else SHORT_STEP / 5))


def search(
    objective: Objective,
    start: Floats | None = None,
    tolerance: float = EXACT,
    max_steps: int = MAX_STEPS,
) -> Result:
    """Run `auto` from zero, or from a warm start, and keep no history."""
    state = first(np.zeros(objective.size) if start is None else start, objective)
    with np.errstate(all="ignore"):
        beta, steps, state = _descend(state, objective, tolerance, max_steps)
        converged = state.steepness < max(tolerance, EXACT)
        proved = converged and not (objective.l1 or objective.l2) and _is_proof(state, objective)
    forget(objective.centred)
    return Result(beta, steps, converged, proved)


def minimise(objective: Objective, start: Floats | None = None, tolerance: float = EXACT) -> Floats:
    """The optimum, or a point far along the way if there is none."""
    return search(objective, start, tolerance).beta
