"""The design matrix X: a column of ones for the intercept, then the features."""

import numpy as np

from ..arrays import Floats, Rows
from ..lazy import lazy

SMALL_CELLS = 1 << 17


class Matrix:
    """Products with X. Only a small X is stored with its ones; a large one is never copied."""

    def __init__(self, features: Floats) -> None:
        self.features = features
        self.rows, self.width = features.shape[0], features.shape[1] + 1
        self.small = self.rows * self.width <= SMALL_CELLS

    def take(self, rows: Rows) -> Floats:
        """Some rows of X, ones included."""
        return self._whole[rows] if self.small else _with_ones(self.features[rows])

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

    def gram(self, row_weights: Floats) -> Floats:
        """XᵀWX / n, in blocks of rows that fit the processor's cache."""
        total = np.zeros((self.width, self.width))
        size = max(256, SMALL_CELLS // self.width)
        for first in range(0, self.rows, size):
            block = self.take(slice(first, first + size))
            total += (block.T * row_weights[first : first + size]) @ block
        return total / self.rows

    @lazy
    def moments(self) -> tuple[Floats, Floats]:
        """Each feature's mean and standard deviation (1 for a constant)."""
        spread = np.array([column.std() for column in self.features.T])
        return self.features.mean(axis=0), np.where(spread > 0, spread, 1.0)

    @lazy
    def _whole(self) -> Floats:
        return _with_ones(self.features)

    @lazy
    def _transposed(self) -> Floats:
        return np.ascontiguousarray(self._whole.T)

    @lazy
    def _over_n(self) -> Floats:
        return np.asfortranarray(self._whole / self.rows)


def _with_ones(features: Floats) -> Floats:
    block = np.ones((features.shape[0], features.shape[1] + 1))
    block[:, 1:] = features
    return block
