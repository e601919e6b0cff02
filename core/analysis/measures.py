"""How good each β of a run is, on every row of the training or test part."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from ..model.objective import Objective
from .curves import drawn_ranks, rank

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
            ranking = rank(is_positive, loss.log_odds(scores, positive))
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
