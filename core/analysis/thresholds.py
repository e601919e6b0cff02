"""What a threshold makes of a run's final scores. A row is positive above the threshold."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit

from ..arrays import Bools, Floats, Ints
from ..data.design import Part
from ..errors import InputError
from ..lazy import lazy
from ..model.losses import Loss
from ..training.diagnosis import FAR
from ..training.run import Run
from .curves import drawn_ranks, rank, tied

CURVE_POINTS = 600


def share(part: Any, whole: Any) -> Any:
    """NaN where there is nothing to take a share of."""
    with np.errstate(invalid="ignore", divide="ignore"):
        return np.divide(part, whole)


class Counts(NamedTuple):
    """Confusion matrices: an entry for each threshold, or for each class against the rest."""

    tp: Ints  # true positives
    fp: Ints  # false positives
    fn: Ints  # false negatives
    tn: Ints  # true negatives

    @property
    def rows(self) -> Ints:
        return self.tp + self.fp + self.fn + self.tn

    @property
    def accuracy(self) -> Floats:
        return share(self.tp + self.tn, self.rows)

    @property
    def precision(self) -> Floats:
        return share(self.tp, self.tp + self.fp)

    @property
    def recall(self) -> Floats:
        return share(self.tp, self.tp + self.fn)

    @property
    def specificity(self) -> Floats:
        return share(self.tn, self.tn + self.fp)

    @property
    def balanced_accuracy(self) -> Floats:
        return (self.recall + self.specificity) / 2

    @property
    def false_alarm_rate(self) -> Floats:
        return 1 - self.specificity

    @property
    def f1(self) -> Floats:
        f1 = share(2 * self.tp, 2 * self.tp + self.fp + self.fn)
        return np.where(self.tp + self.fn, f1, np.nan)

    @property
    def depth(self) -> Floats:
        """The share of rows called positive."""
        return share(self.tp + self.fp, self.rows)

    @property
    def lift(self) -> Floats:
        return share(self.recall, self.depth)

    @property
    def flipped(self) -> "Counts":
        """The same calls, with the other side as the positive class."""
        return Counts(self.tn, self.fn, self.fp, self.tp)


class Costs(NamedTuple):
    miss: float = 1.0
    alarm: float = 1.0

    def of(self, counts: Counts) -> Floats:
        return self.miss * counts.fn + self.alarm * counts.fp


@dataclass(frozen=True, eq=False)
class Scored:
    """Some rows' log-odds of one class against the rest."""

    is_positive: Bools
    log_odds: Floats

    @classmethod
    def of(cls, loss: Loss, scores: Floats, labels: Ints, label: int) -> "Scored":
        return cls(labels == label, tied(loss.log_odds(scores, label)))

    @lazy
    def sides(self) -> tuple[Floats, Floats]:
        """The negative rows' log-odds and the positive rows', each in rising order."""
        return np.sort(self.log_odds[~self.is_positive]), np.sort(self.log_odds[self.is_positive])

    def counts(self, thresholds: ArrayLike) -> Counts:
        return self._above(_log_odds(thresholds))

    def called_positive(self, threshold: float) -> Bools:
        return self.log_odds > _log_odds(threshold)

    @lazy
    def curve(self) -> Counts:
        """As the threshold falls past each score; of many rows, only the places worth drawing."""
        falling = np.append(np.sort(self.log_odds)[::-1], -np.inf)
        return self._above(np.unique(falling[drawn_ranks(len(falling) - 1, CURVE_POINTS)])[::-1])

    @lazy
    def auc(self) -> float:
        negatives, positives = self.sides
        # Already in order, which is the cheapest thing to rank.
        is_positive = np.arange(len(self.log_odds)) >= len(negatives)
        return float(rank(is_positive, np.concatenate([negatives, positives])).auc)

    @lazy
    def average_precision(self) -> float:
        """The mean, over the positive rows, of the precision among rows that score as high."""
        positives = self.sides[1]
        fp, tp = (len(side) - np.searchsorted(side, positives) for side in self.sides)
        return float(share((tp / (tp + fp)).sum(), len(positives)))

    def histogram(self, edges: Floats) -> Ints:
        """The negative and the positive rows between log-odds `edges`, upper edge included."""
        below = np.stack([np.searchsorted(side, edges, "right") for side in self.sides])
        return below[:, 1:] - below[:, :-1]

    def cheapest(self, costs: Costs) -> float:
        """The threshold that costs these rows least, in as few digits as will do.

        Of several, the nearest to where a calibrated model's two expected costs are equal.
        """
        even = costs.alarm / (costs.alarm + costs.miss)
        steps = np.concatenate([[0], np.unique(expit(self.log_odds)), [1]])
        candidates = np.concatenate([[even, 0, 1], (steps[:-1] + steps[1:]) / 2])
        totals = costs.of(self.counts(candidates))
        least = totals.min() * (1 + 1e-12)
        equals = candidates[totals <= least]
        best = float(equals[np.abs(equals - even).argmin()])
        shorter = (float(f"{best:.{digits}g}") for digits in range(2, 18))
        return next(value for value in shorter if costs.of(self.counts(value)) <= least)

    def _above(self, levels: Floats) -> Counts:
        negatives, positives = self.sides
        tn, fn = (np.searchsorted(side, levels, "right") for side in self.sides)
        return Counts(len(positives) - fn, len(negatives) - tn, fn, tn)


def _log_odds(thresholds: ArrayLike) -> Floats:
    probabilities = np.asarray(thresholds, dtype=float)
    with np.errstate(divide="ignore"):
        return np.log(probabilities) - np.log(1 - probabilities)


def part_of(run: Run, name: str) -> Part:
    return run.design.test if name == "test" else run.design.train


def final_scores(run: Run, name: str) -> Floats:
    """Of the "train" or "test" rows, shaped as the run's loss takes them."""
    with np.errstate(all="ignore"):
        scores = run.objective.scores_of(part_of(run, name).features, run.beta)
    if not (np.abs(scores) < 1e300).all():
        raise InputError(
            "The run's coefficients overflowed, so it gives no scores. Lower the learning rate, "
            "or standardise the features."
        )
    return scores


def scored(run: Run, name: str) -> Scored:
    """The run's positive class against the rest."""
    labels = part_of(run, name).labels
    return Scored.of(run.objective.loss, final_scores(run, name), labels, run.positive)


def counts_at_threshold(run: Run, name: str) -> Counts:
    """The run's positive class against the rest, at the run's own threshold."""
    return scored(run, name).counts(threshold_of(run))


def threshold_of(run: Run) -> float:
    """A perceptron has no probabilities to set a threshold on: it cuts at a score of zero."""
    return run.settings.threshold if run.objective.loss.has_probabilities else 0.5


def baseline_accuracy(run: Run, name: str, against_rest: bool = False) -> float:
    """Of always giving the answer that is commonest in the training rows."""
    learnt, judged = run.design.train.labels, part_of(run, name).labels
    if against_rest:
        learnt, judged = learnt == run.positive, judged == run.positive
    return float(np.mean(judged == np.bincount(learnt).argmax()))


def is_short_of_optimum(run: Run) -> bool:
    if run.status in ("converged", "separated") or run.problem.best_value is None:
        return False
    return not run.values[-1] - run.problem.best_value <= FAR
