"""The design matrix X: a column of ones for the intercept, then the features."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from ..arrays import Floats, Ints, Rows
from ..lazy import lazy

SMALL_CELLS = 1 << 17
MIN_SAMPLED_ROWS = 1024
PRODUCT_ROWS = 2048  # in a block that is multiplied by itself
OUTLIER_RATIO = 1e3  # of a feature's standard deviation to its typical deviation


class Outliers(NamedTuple):
    """The features whose standard deviation is set by extreme cells, and their other cells."""

    features: Ints
    median: Floats
    deviation: Floats  # the median distance from the median, among cells that differ from it


class Matrix:
    """Products with X. Only a small X is stored with its ones; a large one is never copied."""

    def __init__(self, features: Floats) -> None:
        self.features = features
        self.rows, self.width = features.shape[0], features.shape[1] + 1
        self.small = self.rows * self.width <= SMALL_CELLS

    def take(self, rows: Rows) -> Floats:
        """Some rows of X, ones included."""
        if self.small:
            return self._whole[rows]
        return np.ascontiguousarray(_with_ones(self.features[rows]))

    def times(self, weights: Floats) -> Floats:
        """Xβ for weights of shape (..., width); the result has shape (..., rows)."""
        if weights.ndim > 2:
            flat = self.times(weights.reshape(-1, self.width))
            return flat.reshape(*weights.shape[:-1], self.rows)
        if self.small:
            return weights.dot(self._transposed)
        scores = weights[..., 1:] @ self.features.T
        scores += weights[..., :1]
        return scores

    def average(self, values: Floats) -> Floats:
        """Xᵀv / n for values of shape (..., rows)."""
        if self.small:
            return values.dot(self._over_n)
        totals = [values.sum(axis=-1, keepdims=True), values @ self.features]
        return np.concatenate(totals, axis=-1) / self.rows

    def spans(self, size: int = 0) -> Iterator[slice]:
        """The rows in blocks of `size`; by default, blocks that fit the processor's cache."""
        size = size or max(256, 2 * SMALL_CELLS // self.width)
        return (slice(first, first + size) for first in range(0, self.rows, size))

    def columns(self, rows: slice) -> Floats:
        """Some rows of X, transposed: shape (width, rows)."""
        return self._transposed[:, rows] if self.small else _with_ones(self.features[rows]).T

    def gram(self, row_weights: Floats | None = None, among: Ints | None = None) -> Floats:
        """XᵀWX / n for weights of zero or more, as (√W·X)ᵀ(√W·X), which takes half the work.

        `among` picks columns, in order and starting with the intercept's.
        """
        if self.small:
            block = self._transposed if among is None else self._transposed[among]
            if row_weights is not None:
                block = block * np.sqrt(row_weights)
            return block.dot(block.T) / float(self.rows)
        width = self.width if among is None else len(among)
        chosen = slice(None) if among is None or width == self.width else among[1:] - 1
        total = np.zeros((width, width))
        for rows in self.spans(PRODUCT_ROWS):
            block = self.features[rows, chosen]
            roots = np.ones(len(block)) if row_weights is None else np.sqrt(row_weights[rows])
            if row_weights is not None:
                block = block * roots[:, None]
            total[1:, 1:] += block.T @ block
            total[0, 1:] += roots @ block
            total[0, 0] += roots @ roots
        total[1:, 0] = total[0, 1:]
        return total / self.rows

    @lazy
    def moments(self) -> tuple[Floats, Floats]:
        """Each feature's mean and standard deviation (1 for a constant)."""
        mean, spread = _moments(self.features)
        return mean, spread + (spread == 0)

    @lazy
    def rough_moments(self) -> tuple[Floats, Floats]:
        """`moments` from a spread of the rows: good enough for scaling, and far quicker."""
        if (stride := self._stride) == 1:
            return self.moments
        mean, spread = _moments(self.features[::stride])
        mean[np.abs(mean) < 3 * spread * np.sqrt(stride / self.rows)] = 0  # the sample's own noise
        for column in np.flatnonzero(spread == 0):
            mean[column], spread[column] = np.ravel(_moments(self.features[:, column, None]))
        return mean, spread + (spread == 0)

    @lazy
    def outliers(self) -> Outliers | None:
        """Among the rows that `rough_moments` reads."""
        rows, least = self.features[:: self._stride], self.rough_moments[1] / OUTLIER_RATIO
        # Sorting is slow, and a feature whose first few cells mostly differ widely needs none.
        gaps = np.abs(rows[1:17] - rows[:-1][:16])
        suspects = ((gaps > least).sum(axis=0) <= 0.75 * len(gaps)).nonzero()[0]
        if not suspects.size:
            return None
        cells = np.sort(rows[:, suspects], axis=0)
        median = cells[(len(cells) - 1) // 2]
        distances = np.sort(np.abs(cells - median), axis=0)
        middle = (np.count_nonzero(distances == 0, axis=0) + len(cells) - 1) // 2
        deviation = distances[middle, np.arange(len(suspects))]
        found = (deviation > 0) & (deviation < least[suspects])
        return Outliers(suspects[found], median[found], deviation[found]) if found.any() else None

    @property
    def _stride(self) -> int:
        """Odd, since tables often alternate between classes."""
        stride = self.rows // max(MIN_SAMPLED_ROWS, 6 * self.width)
        return 1 if self.small or stride < 2 else stride | 1

    @lazy
    def _whole(self) -> Floats:
        return np.ascontiguousarray(_with_ones(self.features))

    @lazy
    def _transposed(self) -> Floats:
        return np.ascontiguousarray(_with_ones(self.features).T)

    @lazy
    def _over_n(self) -> Floats:
        return self._transposed.T / float(self.rows)


def _with_ones(features: Floats) -> Floats:
    block = np.empty_like(features, float, shape=(len(features), features.shape[1] + 1))
    block[:, 0], block[:, 1:] = 1, features
    return block


def _moments(features: Floats) -> tuple[Floats, Floats]:
    """Measured from the first row, so that a large offset costs no digits."""
    count, size = len(features), max(64, SMALL_CELLS // max(features.shape[1], 1))
    shift: Any = 0.0
    square: Any = 0.0
    for first in range(0, count, size):
        block = features[first : first + size] - features[0]
        shares = np.full(len(block), 1 / count)
        shift = shift + shares.dot(block)
        square = square + shares.dot(np.square(block, out=block))
    return features[0] + shift, np.sqrt(np.abs(square - shift * shift))
