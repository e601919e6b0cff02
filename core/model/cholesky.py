"""Solving H·d = g for a Hessian that may be badly scaled or all but singular."""

from collections.abc import Callable
from contextlib import suppress

import numpy as np
from scipy.linalg.blas import dtrsv
from scipy.linalg.lapack import dpotrf, dpotrs, dtrtri

from ..arrays import Floats

Inverse = Callable[[Floats], Floats]

# SciPy's calls cost less, but on a large matrix its threads would fight NumPy's.
SMALL = 96


class Cholesky:
    """Solves H·d = g when called with g."""

    def __init__(self, hessian: Floats) -> None:
        self._upper, self._diagonal = _factor(hessian), hessian.diagonal().copy()

    def __call__(self, gradient: Floats) -> Floats:
        if len(self._upper) <= SMALL:
            return dpotrs(self._upper, gradient)[0]
        return dtrsv(self._upper, dtrsv(self._upper, gradient, trans=1))

    @property
    def least_pivot(self) -> float:
        """The least share of a column's curvature that the earlier columns do not explain."""
        pivots = self._upper.diagonal()
        return float(np.minimum.reduce(pivots * pivots / (self._diagonal + 1e-80)))


def inverse_root(hessian: Floats) -> Floats:
    """R such that RRᵀ = H⁻¹."""
    upper = _factor(hessian)
    return dtrtri(upper)[0] if len(upper) <= SMALL else np.linalg.inv(upper)


def _factor(hessian: Floats) -> Floats:
    """U such that UᵀU = H, once the diagonal is raised by just enough for one to exist."""
    size = len(hessian)
    for damping in (1e-14, 1e-11, 1e-8, 1e-4, 1.0):
        raised = hessian.copy()
        diagonal = raised.ravel()[:: size + 1]
        diagonal += damping * diagonal + 1e-100
        if size <= SMALL:
            upper, failed = dpotrf(raised.T, 0, 1, 1)
            if not failed:
                return upper
        else:
            with suppress(np.linalg.LinAlgError):
                return np.linalg.cholesky(raised).T
    return np.full_like(hessian, np.nan)
