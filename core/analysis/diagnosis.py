"""How a run ended, why, and what would cure it."""

from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np

from ..arrays import Floats
from ..data.labels import counted, listing
from ..history import History
from ..problem import Problem
from ..settings import RANGES, Settings
from ..solvers import SOLVERS
from .separation import Separation

Status = Literal["converged", "stopped", "stalled", "diverged", "separated"]

FLAT = 1e-8
FAR = 1e-6  # a loss this much above the optimum's is not at the optimum


@dataclass(frozen=True)
class Cure:
    label: str
    changes: dict[str, Any] = field(hash=False)  # keywords of Settings


@dataclass(frozen=True)
class Diagnosis:
    status: Status
    explanation: str
    cure: Cure | None = None


def diagnose(problem: Problem, settings: Settings, history: History, values: Floats) -> Diagnosis:
    """The first status that applies. `values` is the objective at each kept frame."""
    if not problem.objective.loss.has_probabilities:
        return _perceptron(problem, settings, history, values)
    if cause := _divergence(problem, settings, history, values):
        return _diverged(problem, settings, history, cause)
    if problem.objective.loss.convex and problem.separation:
        return Diagnosis(
            "separated", explain_separation(problem, problem.separation), add_penalty(problem)
        )
    steepness = problem.objective.gradient_norm(history.betas[-1])
    if not problem.objective.loss.convex and steepness < max(settings.tolerance, FLAT):
        best = problem.best_value
        if best is None or values[-1] - best > max(settings.tolerance, FAR):
            return _stalled(problem, settings, values[-1])
    if history.ending == "flat":
        return Diagnosis(
            "converged",
            f"Converged after {counted(history.last_epoch, 'epoch')}: the gradient is under "
            f"{settings.tolerance:g}, so this is the optimum.",
        )
    return _stopped(problem, settings, history, values, steepness)


def explain_separation(problem: Problem, separation: Separation) -> str:
    names = listing([problem.design.encoder.terms[term].name for term in separation.terms], 5)
    extent = (
        "the classes are separated completely"
        if separation.complete
        else "some rows are separated perfectly"
    )
    where = " for these training rows" if len(problem.design.test.rows) else ""
    return (
        f"No finite estimate exists{where}: {extent} by {names}, so larger coefficients "
        "always fit better. A penalty gives the loss a bottom."
    )


def add_penalty(problem: Problem) -> Cure:
    return Cure("Add an L2 penalty", {"l2": float(f"{1 / problem.objective.matrix.rows:.2g}")})


def _divergence(
    problem: Problem, settings: Settings, history: History, values: Floats
) -> str | None:
    if history.ending == "overflow" or not np.isfinite(values[-1]):
        return "the coefficients overflowed"
    # On separated data the Hessian fades away while the loss still falls: that is no failure.
    if history.ending == "singular" and not (values[-1] < values[0] and problem.separation):
        return "the probabilities reached 0 or 1, so the Hessian has no inverse"
    closing = values[history.epochs >= 0.9 * history.last_epoch].mean()
    # A start near the optimum leaves no room to fall, and mere jitter then ends above it.
    is_noisy = SOLVERS[settings.phase_at(history.last_epoch).solver].stochastic
    if closing > values[0] * (1.1 if is_noisy else 1.001):
        return f"the loss ends near {closing:.3g}, above its start of {values[0]:.3g}"
    return None


def _diverged(problem: Problem, settings: Settings, history: History, cause: str) -> Diagnosis:
    phase = settings.phase_at(max(history.last_epoch - 1, 0))
    if "learning_rate" not in SOLVERS[phase.solver].uses:
        why = "Far from the optimum the bowl is a poor guide, and a full step overshoots."
        cure = Cure("Start from zero", {"start": None})
        if settings.start is None:
            cure = Cure("Use the safeguarded solver", {"solver": "auto", "changes": ()})
    elif _badly_scaled(problem):
        why = "The features' scales are so uneven that this learning rate overshoots."
        cure = _standardise(settings)
    else:
        why = f"A learning rate of {phase.learning_rate:g} jumps right across the valley."
        cure = _lower_rate(problem, settings)
    return Diagnosis("diverged", f"Diverged: {cause}. {why}", cure)


def _stalled(problem: Problem, settings: Settings, value: float) -> Diagnosis:
    if problem.separation and value < FAR:
        return Diagnosis(
            "stalled", explain_separation(problem, problem.separation), add_penalty(problem)
        )
    cure = Cure("Use cross-entropy", {"loss": "cross_entropy"})
    return Diagnosis(
        "stalled",
        "Stalled far from the optimum: the sigmoid is saturated. Where p rounds to 0 or 1, "
        "p(1 − p) is 0, and squared error has no gradient left to follow.",
        Cure("Standardise the features", {"standardize": True}) if _badly_scaled(problem) else cure,
    )


def _stopped(
    problem: Problem, settings: Settings, history: History, values: Floats, steepness: float
) -> Diagnosis:
    epochs = counted(history.last_epoch, "epoch")
    opening = f"Stopped after {epochs}"
    if history.ending == "time":
        opening = f"Stopped by the time limit after {epochs}"
    if steepness < FLAT and not settings.tolerance:
        return Diagnosis("stopped", f"{opening}, at the optimum: tolerance 0 runs every epoch.")
    solver = SOLVERS[settings.phase_at(history.last_epoch).solver]
    recent = values[history.epochs >= min(0.9 * history.last_epoch, history.last_epoch - 5)]
    rises = int((np.diff(recent) > 1e-9 * recent[1:]).sum())
    frozen = len(values) > 2 and np.allclose(history.betas[-1], history.betas[-2], 1e-9, 1e-12)
    if solver.stochastic and (rises or frozen):
        why = "at its noise floor: at a constant rate each row or batch knocks it off the optimum"
        return Diagnosis("stopped", f"{opening}, {why}.", _lower_rate(problem, settings))
    if "learning_rate" in solver.uses and (rises > 1 or _zigzags(history)):
        why = "oscillating: each step overshoots the bottom of the valley"
        return Diagnosis("stopped", f"{opening}, {why}.", _lower_rate(problem, settings))
    more = min(10 * settings.epochs, int(RANGES["epochs"].high))
    cure = Cure(f"Run {more:,} epochs", {"epochs": more})
    return Diagnosis(
        "stopped",
        f"{opening}, still improving: the gradient is {steepness:.1g}, not yet zero.",
        cure if more > settings.epochs and history.ending == "epochs" else None,
    )


def _zigzags(history: History) -> bool:
    """The last step all but undoes the one before."""
    if len(history.epochs) < 3 or history.epochs[-3] != history.last_epoch - 2:
        return False
    earlier, later = np.diff(history.betas[-3:], axis=0)
    return bool(np.linalg.norm(earlier + later) < 0.1 * np.linalg.norm(later))


def _perceptron(
    problem: Problem, settings: Settings, history: History, values: Floats
) -> Diagnosis:
    epochs = counted(history.last_epoch, "epoch")
    if mistakes := round(values[-1] * problem.objective.matrix.rows):
        return Diagnosis(
            "stopped",
            f"Stopped after {epochs} with {counted(mistakes, 'mistake')}. A perceptron settles "
            "only when its frontier separates the classes.",
            Cure("Use cross-entropy", {"loss": "cross_entropy"}),
        )
    return Diagnosis("converged", f"Converged: after {epochs} the perceptron makes no mistakes.")


def _badly_scaled(problem: Problem) -> bool:
    mean, spread = problem.objective.matrix.moments
    return bool(np.hypot(mean, spread).max() > 20)


def _standardise(settings: Settings) -> Cure:
    rate = min(settings.learning_rate, 0.1)
    label = "Standardise the features" + (", rate 0.1" if rate < settings.learning_rate else "")
    return Cure(label, {"standardize": True, "learning_rate": rate, "changes": ()})


def _lower_rate(problem: Problem, settings: Settings) -> Cure:
    """A rate that cannot overshoot: the inverse of the steepest curvature there can be."""
    objective, phase = problem.objective, settings.phases[-1]
    gram = objective.matrix.gram(np.ones(objective.matrix.rows))
    steepest = np.linalg.eigvalsh(gram)[-1] / (4 if objective.classes == 2 else 2) + objective.l2
    safe = (0.1 if SOLVERS[phase.solver].stochastic else 1) / steepest
    rate = 10.0 ** int(np.floor(np.log10(min(safe, phase.learning_rate / 3))))
    rate = max(rate, RANGES["learning_rate"].low)
    changes: dict[str, Any] = {"learning_rate": rate}
    if settings.changes:
        changes = {"changes": (*settings.changes[:-1], phase._replace(learning_rate=rate))}
    return Cure(f"Lower the rate to {rate:g}", changes)
