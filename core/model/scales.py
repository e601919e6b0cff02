"""Where each column of X lies and how widely it spreads: the units of the convergence test."""

from typing import Any, NamedTuple

import numpy as np

from ..arrays import Floats, Ints

BLOCK_CELLS = 1 << 17
FAR_OFFSET = 1e3  # deviations between a feature's centre and zero
OUTLIER_RATIO = 1e3  # of a feature's standard deviation to its typical deviation


class Outliers(NamedTuple):
    """The features whose standard deviation is set by extreme cells, and their other cells."""

    features: Ints
    median: Floats
    deviation: Floats  # the median distance from the median, among cells that differ from it


class Scales:
    """From about every `stride`-th row. `mean` and `spread` start with the intercept's 0 and 1."""

    def __init__(self, features: Floats, stride: int) -> None:
        self._features = features
        sampled = features[:: stride | 1]  # odd: tables often alternate between classes
        mean, spread = moments(sampled)
        if stride > 1:
            mean[np.abs(mean) < 3 * spread * np.sqrt(stride / len(features))] = 0  # sampling noise
            for column in np.flatnonzero(spread == 0):
                mean[column], spread[column] = np.ravel(moments(features[:, column, None]))
        spread += spread == 0
        self.mean, self.spread = np.concatenate([[0.0], mean]), np.concatenate([[1.0], spread])
        self.outliers = outliers = find_outliers(sampled, spread)
        if outliers:
            mean[outliers.features], spread[outliers.features] = outliers.median, outliers.deviation
        far = np.abs(mean) > FAR_OFFSET * spread
        # The centre of each feature that lies so far from zero that sums over it lose digits.
        self.origin: Floats | None = mean * far if np.count_nonzero(far) else None

    def given(self, residuals: Floats) -> tuple[Floats, Floats]:
        """`mean` and `spread`, with extreme cells counted in proportion to their rows' residuals.

        Otherwise a cell in a row that is fitted already would hide the gradient of all the rest.
        """
        mean, spread = self.mean.copy(), self.spread.copy()
        if self.outliers:
            features, median, deviation = self.outliers
            distances = np.abs(self._features[:, features] - median)
            weighted = residuals @ distances / (residuals.sum() or 1)
            mean[features + 1], spread[features + 1] = median, np.maximum(deviation, weighted)
        return mean, spread


def moments(features: Floats) -> tuple[Floats, Floats]:
    """Means and standard deviations, measured from the first row so that no offset costs digits."""
    count, size = len(features), max(64, BLOCK_CELLS // max(features.shape[1], 1))
    shift: Any = 0.0
    square: Any = 0.0
    for first in range(0, count, size):
        block = features[first : first + size] - features[0]
        shares = np.full(len(block), 1 / count)
        shift = shift + shares.dot(block)
        square = square + shares.dot(np.square(block, out=block))
    return features[0] + shift, np.sqrt(np.abs(square - shift * shift))


def find_outliers(features: Floats, spread: Floats) -> Outliers | None:
    """The features whose typical deviation is tiny beside their `spread`."""
    least = spread / OUTLIER_RATIO
    # Sorting is slow, and a feature whose first few cells mostly differ widely needs none.
    gaps = np.abs(features[1:17] - features[:-1][:16])
    suspects = (np.add.reduce(gaps > least) <= 3 * len(gaps) // 4).nonzero()[0]
    if not suspects.size:
        return None
    cells = np.sort(features[:, suspects], axis=0)
    median = cells[(len(cells) - 1) // 2]
    distances = np.sort(np.abs(cells - median), axis=0)
    middle = (np.count_nonzero(distances == 0, axis=0) + len(cells) - 1) // 2
    deviation = distances[middle, np.arange(len(suspects))]
    found = (deviation > 0) & (deviation < least[suspects])
    return Outliers(suspects[found], median[found], deviation[found]) if found.any() else None
