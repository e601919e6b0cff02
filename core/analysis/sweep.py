"""One run for each learning rate, from far too small up to divergence."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ..arrays import Floats
from ..model.objective import Objective
from ..settings import RANGES, Settings
from ..solvers import SOLVERS
from ..training.run import Run
from .race import gaps
from .racers import MAX_WORK, affordable, racer_settings, rated_solver

Verdict = Literal["too slow", "right", "overshooting", "diverging"]

MAX_RATES = 16
EPOCHS = 100
RATES = [float(f"{lead}e{power}") for power in range(-12, 7) for lead in (1, 3)][:-1]
NEAR = 1e-3  # a run that leaves this share of its distance to the optimum has done its job


@dataclass(frozen=True, eq=False)
class Sweep:
    runs: Sequence[Run]  # by rising rate
    final_gaps: Floats
    best: int
    verdicts: Sequence[Verdict]

    @property
    def rates(self) -> Floats:
        return np.array([run.settings.learning_rate for run in self.runs])


def usual_epochs(base: Settings, objective: Objective) -> int:
    """Enough to tell rates apart, and fewer on a large table."""
    trial = {"solver": rated_solver(base)}
    return affordable(base.but(epochs=EPOCHS), trial, objective, MAX_WORK // 4).get(
        "epochs", EPOCHS
    )


def sweep(base: Settings, objective: Objective, train: Callable[[Settings], Run]) -> Sweep:
    """`train` is called at most MAX_RATES times."""
    settings = racer_settings(base, {"solver": rated_solver(base)})
    runs: list[Run] = []
    for rate in _rates(objective, SOLVERS[settings.solver].stochastic):
        runs.append(train(settings.but(learning_rate=rate)))
        if [run.status for run in runs[-2:]] == ["diverged", "diverged"]:
            break
    final = np.array([_final_gap(run) for run in runs])

    def rank(index: int) -> tuple[int, float]:
        run = runs[index]
        if run.status == "converged":
            return 0, run.epochs
        return 1 + (run.status == "diverged"), final[index]

    best = min(range(len(runs)), key=rank)
    start, floor = gaps(runs[0])[0], _lowest_gap(runs[0], final[best])
    halfway = (start + floor) / 2
    enough = min(max(NEAR * start, 1.5 * final[best]), halfway)

    def verdict(index: int) -> Verdict:
        if runs[index].status == "diverged":
            return "diverging"
        if runs[index].status == "converged" or final[index] <= enough:
            return "right"
        return "too slow" if index <= best else "overshooting"

    return Sweep(runs, final, best, [verdict(index) for index in range(len(runs))])


def _lowest_gap(run: Run, best_found: float) -> float:
    """Zero, unless there is no optimum: `gaps` is then the loss itself, which levels off."""
    if not run.objective.loss.has_probabilities:
        return best_found
    return run.objective.value(run.problem.furthest) if run.problem.optimum is None else 0.0


def _rates(objective: Objective, stochastic: bool) -> list[float]:
    """Upwards from well under 1 / the Hessian's largest trace, a rate that cannot overshoot."""
    trace = float(np.square(objective.column_scales).sum()) / 4 + objective.l2
    lowest = max((0.0003 if stochastic else 0.005) / trace, RANGES["learning_rate"].low)
    return [rate for rate in RATES if rate >= lowest][:MAX_RATES]


def _final_gap(run: Run) -> float:
    """A run that still bounces counts its worst recent peak, so that it cannot end on luck."""
    closing = np.nan_to_num(gaps(run)[run.history.epochs >= 0.8 * run.epochs - 1], nan=np.inf)
    peaks = closing[1:][closing[1:] > closing[:-1]]
    return float(closing[-1] if run.status == "converged" else peaks.max(initial=closing[-1]))
