"""How good each β of a run is, on every row of the training or test part."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints
from ..model.losses import Loss, likelihood_loss
from ..model.objective import Objective
from ..solvers.base import State
from .confusion import against_rest, tabulate
from .curves import drawn_ranks, rank, tied
from .thresholds import Scored

CURVE_POINTS = 150


class Measures(NamedTuple):
    """One entry for each β. The curves are NaN where the rows lack either side."""

    loss: Floats  # with any class weights, without the penalty
    accuracy: Floats
    auc: Floats
    false_alarm_rate: Floats  # these three have a column for each point drawn
    recall: Floats
    depth: Floats


def measure(
    objective: Objective,
    betas: Floats,
    positive: int,
    threshold: float,
    on_progress: Callable[[float], None] = lambda share: None,
) -> Measures:
    loss, rows = objective.loss, objective.matrix.rows
    is_positive, drawn = objective.labels == positive, drawn_ranks(rows, CURVE_POINTS)
    positives = np.count_nonzero(is_positive)
    pieces, blocks = [], objective.blocks(betas)
    with np.errstate(all="ignore"):
        for done, block in enumerate(blocks):
            on_progress(done / len(blocks))
            scores = objective.scores(block)
            ranking = rank(is_positive, tied(loss.log_odds(scores, positive)))
            flagged, tp = ranking.flagged[:, drawn], ranking.tp[:, drawn]
            pieces.append(
                Measures(
                    objective.reported_loss(scores),
                    (loss.predict(scores, threshold) == objective.labels).mean(axis=-1),
                    ranking.auc,
                    (flagged - tp) / (rows - positives),
                    tp / positives,
                    flagged / rows,
                )
            )
    return Measures(*map(np.concatenate, zip(*pieces, strict=True)))


def score_rows(objective: Objective, beta: Floats, threshold: float) -> dict[str, float]:
    """The measures of one β on the objective's rows."""
    return measures_of(objective.loss, objective.scores(beta), objective.labels, threshold)


def measures_of(loss: Loss, scores: Floats, labels: Ints, threshold: float) -> dict[str, float]:
    """The measures of rows that have these scores. NaN where undefined.

    Two classes are told apart at the threshold. Of more, each row gets its likeliest class, and
    recall, F1 and the areas are means over the classes, each against the rest.
    """
    classes = 2 if scores.ndim == 1 else len(scores)
    matrix = tabulate(labels, loss.predict(scores, threshold), classes)
    counts, present = against_rest(matrix), np.flatnonzero(matrix.sum(axis=1))
    judged = list(range(classes)) if classes > 2 else [1]
    ranked = [Scored.of(loss, scores, labels, label) for label in judged]
    log_loss = likelihood_loss(loss).of_rows(scores, loss.targets(labels)).mean()
    return {
        "rows": len(labels),
        "accuracy": float(matrix.trace() / len(labels)),
        "balanced_accuracy": float(counts.recall[present].mean()),
        "recall": float(counts.recall[judged].mean()),
        "f1": float(counts.f1[judged].mean()),
        "log_loss": float(log_loss) if loss.has_probabilities else np.nan,
        "auc": float(np.mean([one.auc for one in ranked])),
        "average_precision": float(np.mean([one.average_precision for one in ranked])),
    }


def squared_error_sums(states: Sequence[State], losses: Floats, rows: int) -> list[float]:
    """Σ(y − p)² at each step of a run under squared error, given its mean training losses.

    Row by row, each error is taken just before its update; otherwise all are taken at that step.
    """
    return [
        getattr(state, "squared_errors", 0) or 2 * rows * loss
        for state, loss in zip(states, losses.tolist(), strict=True)
    ]
