"""Whether the classes can be told apart so well that no finite estimate exists."""

from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from ..model.objective import Objective


class Separation(NamedTuple):
    complete: bool  # every row is separated, not only some
    terms: tuple[int, ...]  # the terms that do it, counted without the intercept


def find_separation(objective: Objective, fitted: Floats) -> Separation | None:
    """For unpenalised cross-entropy; `fitted` is where `minimise` ended."""
    step = np.linalg.lstsq(objective.hessian(fitted), objective.gradient(fitted))[0]
    if np.abs(objective.scores(step)).max() < 0.25:
        return None
    complete = bool((objective.loss.predict(objective.scores(fitted)) == objective.labels).all())
    return Separation(complete, tuple(range(objective.matrix.width - 1)))
