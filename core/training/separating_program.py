"""Linear programs over the margins: how far each row's class scores above each rival class.

The data are separated when some weights make no margin negative and at least one positive.
By constraint generation, a program holds only the margins that earlier answers got wrong, so it
stays small.
"""

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..lazy import imported

FEASIBILITY_TOLERANCE = 1e-9  # a margin this far below zero is rounding error
MIN_POSITIVE_MARGIN = 1e-6  # and one this far above it is not
MIN_CONSTRAINTS_ADDED = 200


class Margins:
    """Weights have shape (classes, 1 + terms), margins (classes, rows)."""

    def __init__(self, features: Floats, labels: Ints, classes: int) -> None:
        self.x = _equilibrated(features)
        self.labels, self.classes = labels, classes
        self.is_rival: Bools = np.arange(classes)[:, None] != labels
        self._working_set = np.empty(0, dtype=int)  # flat places of the margins in the program

    def of(self, weights: Floats) -> Floats:
        scores = weights @ self.x.T
        return scores[self.labels, np.arange(len(self.x))] - scores

    def separable(self) -> Bools:
        """Every margin that can be positive while none is negative."""
        found, floor = np.zeros_like(self.is_rival), np.zeros(self.is_rival.shape)
        columns = np.arange(self.x.shape[1])
        while (wanted := self.is_rival & ~found).any():
            gain = (~self.is_rival * wanted.sum(axis=0) - wanted) @ self.x
            weights = self._solve(columns, floor, gain)
            if (
                weights is None
                or not (new := wanted & (self.of(weights) > MIN_POSITIVE_MARGIN)).any()
            ):
                break
            found |= new
        return found

    def smallest_weights(self, strict: Bools, terms: list[int]) -> Floats | None:
        """Sparse weights on these terms that separate the `strict` margins, if any do."""
        return self._solve(np.array([-1, *terms]) + 1, strict.astype(float), None)

    def _solve(self, columns: Ints, floor: Floats, gain: Floats | None) -> Floats | None:
        """Keep margins above `floor`; maximise `gain` within ±1, or else minimise ‖weights‖₁."""
        linprog = imported("scipy.optimize").linprog
        weights = np.zeros((self.classes, self.x.shape[1]))
        count = (self.classes - 1) * len(columns)
        cost = np.tile(columns > 0, 2 * (self.classes - 1)).astype(float)
        if gain is not None:
            cost = np.concatenate([-gain[1:].ravel(), gain[1:].ravel()])
        while True:
            rows = self._constraints(columns)
            # Each weight is the difference of two that are not negative.
            answer = linprog(
                cost,
                np.hstack([-rows, rows]),
                -floor.flat[self._working_set],
                bounds=(0, None if gain is None else 1),
                options={"presolve": False, "primal_feasibility_tolerance": FEASIBILITY_TOLERANCE},
            )
            if not answer.success:
                return None
            weights[1:, columns] = (answer.x[:count] - answer.x[count:]).reshape(-1, len(columns))
            shortfall = (floor - self.of(weights)).ravel()
            shortfall[self._working_set] = 0
            if not (wrong := np.flatnonzero(shortfall > FEASIBILITY_TOLERANCE)).size:
                return weights
            most = max(MIN_CONSTRAINTS_ADDED, 2 * count)
            if len(wrong) > most:
                # The worst pin the answer down; a spread of the rest guards against duplicates.
                worst = wrong[np.argpartition(-shortfall[wrong], most // 2)[: most // 2]]
                wrong = np.union1d(worst, wrong[:: 2 * len(wrong) // most])
            self._working_set = np.concatenate([self._working_set, wrong])

    def _constraints(self, columns: Ints) -> Floats:
        """The held margins as linear in the weights, the first class's being zero."""
        rivals, rows = np.divmod(self._working_set, len(self.x))
        signs = np.eye(self.classes)[self.labels[rows]] - np.eye(self.classes)[rivals]
        products = signs[:, 1:, None] * self.x[rows][:, None, columns]
        return products.reshape(len(rows), (self.classes - 1) * len(columns))


def _equilibrated(features: Floats) -> Floats:
    """X with columns and rows of about size 1, outliers or not. No margin changes its sign."""
    subsample = features[:: len(features) // 1000 + 1]
    x = np.ones((len(features), features.shape[1] + 1), order="F")
    largest = np.ones(len(features))
    for term, middle in enumerate(np.quantile(subsample, 0.5, axis=0, method="lower")):
        column = np.subtract(features[:, term], middle, out=x[:, term + 1])
        sizes = np.abs(column)
        if (away := sizes[sizes > 0]).size:
            column /= np.median(away[:: len(away) // 1000 + 1])
        np.maximum(largest, np.abs(column), out=largest)
    x /= largest[:, None]
    return x
