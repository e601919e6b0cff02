"""What a coefficient means: how the odds change over a step that suits its term's units."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.special import ndtri

from ..arrays import Floats
from ..data.columns import sample_rows
from ..data.design import Design
from ..data.terms import Term
from ..model.objective import log_losses
from ..training.problem import Problem
from ..training.run import Run
from .inference import CONFIDENCE, Inference


class Effect(NamedTuple):
    label: int  # the class whose odds these are
    term: Term
    step: float  # in the term's units; 1 for a level
    log_odds: tuple[float, float, float]  # their change over the step, and its 95% interval
    sway: float  # the size of that change over one standard deviation
    # A feature that is also in powers or products has no one effect. Its step goes from `start`,
    # with the other features at their means.
    start: float | None = None

    @property
    def is_unclear(self) -> bool:
        """Whether the interval of the odds ratio includes 1, which is no effect."""
        return self.log_odds[1] <= 0 <= self.log_odds[2]


def natural_step(spread: float, is_whole: bool = False) -> float:
    """One unit where that is an everyday difference, else a power of ten near the spread."""
    if spread < 30 and (is_whole or spread >= 0.5):
        return 1.0
    return 10.0 ** round(math.log10(spread) - 0.35)


def rounded(value: float, spread: float) -> float:
    """To about a tenth of the spread."""
    return round(value, 1 - math.floor(math.log10(spread)))


def effects(inference: Inference) -> list[Effect]:
    """One for each row of the inference's table but the intercepts."""
    design, encoder = inference.design, inference.design.encoder
    spreads = (inference.problem.objective.matrix.moments[1] * encoder.scale).tolist()
    steps = [_step(design, *pair) for pair in zip(encoder.terms, spreads, strict=True)]
    bent = {name for term in encoder.terms if term.factors[1:] for name in term.factors}
    labels = [label for label in range(len(design.classes)) if label != inference.reference]
    table = inference.table[["estimate", "low", "high"]].to_numpy().reshape(len(labels), -1, 3)
    found = []
    for index, (term, step, spread) in enumerate(zip(encoder.terms, steps, spreads, strict=True)):
        start, changes = None, table[:, 1 + index] * step
        if term.name in bent and not term.factors[1:]:
            start = rounded(encoder.feature(term.name).typical, spread)
            ends = encoder.encode({term.name: np.array([start, start + step])})
            changes = _combined(inference, np.append(0, (ends[1] - ends[0]) * encoder.scale))
        for label, (change, low, high) in zip(labels, changes.tolist(), strict=True):
            sway = abs(change) * spread / step
            found.append(Effect(label, term, step, (change, low, high), sway, start))
    return sorted(found, key=lambda effect: effect.label)


def _combined(inference: Inference, weights: Floats) -> Floats:
    """A weighted sum of each class's coefficients, with its interval: shape (classes − 1, 3)."""
    used, width = np.flatnonzero(weights), len(weights)
    estimates, weights = inference.table["estimate"].to_numpy(), weights[used]
    rows = []
    for first in range(0, len(estimates), width):
        indices, reach = first + used, np.nan
        if inference.covariance is not None:
            variance = weights @ inference.covariance.to_numpy()[np.ix_(indices, indices)] @ weights
            reach = ndtri((1 + CONFIDENCE) / 2) * np.sqrt(max(variance, 0))
        rows.append(estimates[indices] @ weights + np.array([0, -reach, reach]))
    return np.array(rows)


def _step(design: Design, term: Term, spread: float) -> float:
    if term.level is not None:
        return 1.0
    rows = design.train.rows[sample_rows(len(design.train.rows), 500)]
    values = term.of({name: design.values_of(name, rows) for name in term.factors})
    return natural_step(spread, bool(np.mean(values == values.round()) > 0.9))


def coefficient_table(inference: Inference, run: Run) -> pd.DataFrame:
    """The inference's table, with the run's own coefficients beside it."""
    table = inference.table.copy()
    own = {"run_estimate": run.coefficients, "run_scaled": run.scaled_coefficients}
    # Rare levels can give the two fits different terms, or another reference level.
    alike = _comparable_terms(inference.design, run.design)
    for name, weights in own.items():
        index = {term: at for at, term in enumerate(weights.index) if term in alike}
        values = np.append(weights.to_numpy(), np.full((1, weights.shape[1]), np.nan), axis=0)
        table[name] = values[
            [index.get(t, -1) for t in inference.design.encoder.term_names]
        ].T.ravel()
    return table


def sign_conflicts(inference: Inference, run: Run) -> dict[tuple[int, str], float]:
    """The run's slopes whose sign (+, − or zero) is not that of the fit on all rows.

    They are in the data's units, by class and term. A diverged run has none worth reporting.
    """
    if run.status == "diverged":
        return {}
    table, names = coefficient_table(inference, run), inference.design.encoder.term_names
    labels = [label for label in range(len(run.design.classes)) if label != inference.reference]
    fitted, own = (
        table[name].to_numpy().reshape(len(labels), -1) for name in ("estimate", "run_estimate")
    )
    differs = np.abs(np.sign(fitted) - np.sign(own)) > 0
    return {(labels[k], names[at]): float(own[k, at]) for k, at in np.argwhere(differs) if at}


def overlapping_case(inference: Inference, varied: str) -> dict[str, Any]:
    """Values at which to hold the separating features, so that a curve along `varied` is finite.

    Empty if their means and commonest levels will do, or if nothing will.
    """
    names = [name for name in inference.separating_features if name != varied]
    if not names or not inference.has_errors or inference.curve(varied)["low"].notna().any():
        return {}
    # Separated rows are fitted perfectly, so the worst-fitted row is not one of them.
    design, losses = inference.design, log_losses(inference.problem.objective, inference.beta)
    row = design.train.rows[[losses.argmax()]]
    case = {}
    for name in names:
        value, levels = float(design.values_of(name, row)[0]), design.encoder.feature(name).levels
        case[name] = levels[int(value)] if levels else value
    return case


def is_separated_without_penalty(run: Run) -> bool:
    """Whether the run's training rows would have no finite optimum if its penalty were removed."""
    plain, train = run.settings.but(l1=0, l2=0), run.design.train
    design = run.design.resplit(plain, train.rows, train.labels, np.zeros(len(train.rows), bool))
    return Problem.of(design, plain).separation is not None


def _comparable_terms(one: Design, other: Design) -> set[str]:
    def references(design: Design) -> dict[str, object]:
        return {f.name: f.levels[0] for f in design.encoder.features if f.levels}

    ours, theirs = references(one), references(other)
    moved = {name for name in ours.keys() & theirs.keys() if ours[name] != theirs[name]}
    names = {term.name for term in one.encoder.terms if moved.isdisjoint(term.factors)}
    return names if moved else names | {"intercept"}


class Working(NamedTuple):
    """A case's way from its values to its probabilities. Terms start with the intercept."""

    values: Floats  # of each term, in the data's units
    weights: Floats  # (classes, terms): log-odds against the reference class
    scores: Floats  # one for each class
    probabilities: Floats


def work_out(run: Run, case: Mapping[str, float]) -> Working:
    """Levels are given by their place. Other features are at their mean or commonest level."""
    encoder = run.design.encoder
    given = {f.name: np.array([case.get(f.name, f.typical)], float) for f in encoder.features}
    with np.errstate(all="ignore"):
        values = np.array([1, *(term.of(given)[0] for term in encoder.terms)], dtype=float)
        solver_weights = run.log_odds_weights(run.beta)
        scores = solver_weights @ np.append(1, encoder.encode(given))
        own = scores[:, None] if len(scores) > 2 else scores[1:]
        probabilities = run.objective.loss.probabilities(own)[:, 0]
        return Working(values, encoder.in_data_units(solver_weights), scores, probabilities)
