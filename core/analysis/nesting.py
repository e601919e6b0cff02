"""Whether one model's terms can be made from another's, whatever they are called."""

from collections.abc import Sequence

import numpy as np

from ..arrays import Bools, Floats

# The share of a column that may be left over when it still counts as a sum of other columns.
TOLERANCE = 1e-6


def nesting(matrices: Sequence[Floats]) -> Bools:
    """Entry (i, j): whether matrix i lies in the span of matrix j and an intercept.

    All have the same rows. A random mix of a matrix's columns lies in a span only if they all do,
    so one vector stands for each matrix.
    """
    random = np.random.default_rng(0)
    mixes = np.column_stack([_standardised(m) @ random.uniform(1, 2, m.shape[1]) for m in matrices])
    left = [np.linalg.norm(_residuals(_standardised(m), mixes), axis=0) for m in matrices]
    return (np.array(left) <= TOLERANCE * np.linalg.norm(mixes, axis=0)).T


def _standardised(matrix: Floats) -> Floats:
    centred = matrix - matrix.mean(axis=0)
    centred /= np.sqrt(np.einsum("ij,ij->j", centred, centred))  # `norm` would make a copy
    return centred


def _residuals(matrix: Floats, vectors: Floats) -> Floats:
    """Least squares by the normal equations, with iterative refinement for near-collinear terms."""
    inverse = np.linalg.pinv(matrix.T @ matrix, rtol=1e-15, hermitian=True)
    for _ in range(3):
        vectors = vectors - matrix @ (inverse @ (matrix.T @ vectors))
    return vectors
