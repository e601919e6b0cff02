"""Whether one model's terms can be made from another's, whatever they are called."""

from collections.abc import Callable, Sequence

import numpy as np

from ..arrays import Bools, Floats

# The share of a column that may be left over when it still counts as a sum of other columns.
TOLERANCE = 1e-6


def nesting(makers: Sequence[Callable[[], Floats]]) -> Bools:
    """Entry (i, j): whether matrix i lies in the span of matrix j and an intercept.

    Each maker gives a new matrix of the same rows, so that only one is held at a time. A random mix
    of a matrix's columns lies in a span only if they all do, so one vector stands for each matrix.
    """
    random = np.random.default_rng(0)

    def mix(matrix: Floats) -> Floats:
        return matrix @ random.uniform(1, 2, matrix.shape[1])

    mixes = np.column_stack([mix(_standardised(make())) for make in makers])
    left = [_lengths(_residuals(_standardised(make()), mixes)) for make in makers]
    return (np.array(left) <= TOLERANCE * _lengths(mixes)).T


def _lengths(matrix: Floats) -> Floats:
    """Of its columns. `norm` would make a copy."""
    return np.sqrt(np.einsum("ij,ij->j", matrix, matrix))


def _standardised(matrix: Floats) -> Floats:
    """In place."""
    matrix -= matrix.mean(axis=0)
    matrix /= _lengths(matrix)
    return matrix


def _residuals(matrix: Floats, vectors: Floats) -> Floats:
    """Least squares by the normal equations, with iterative refinement for near-collinear terms."""
    inverse = np.linalg.pinv(matrix.T @ matrix, rtol=1e-15, hermitian=True)
    vectors = vectors.copy()
    for _ in range(3):
        vectors -= matrix @ (inverse @ (matrix.T @ vectors))
    return vectors
