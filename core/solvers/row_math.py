"""Arithmetic on a single row, where NumPy's cost for each call would outweigh the sums."""

from math import exp

from scipy.linalg.blas import daxpy
from scipy.linalg.blas import ddot as dot

from ..arrays import Floats
from ..model.losses import MAX_EXPONENT

__all__ = ["dot", "heaviside", "sigmoid", "subtract_multiple"]


def sigmoid(z: float) -> float:
    """1/(1 + e⁻ᶻ)"""
    return 1.0 / (1.0 + exp(-z)) if z > -MAX_EXPONENT else 0.0


def heaviside(z: float) -> float:
    """1 above zero, else 0."""
    return 1.0 if z > 0.0 else 0.0


def subtract_multiple(beta: Floats, factor: float, x: Floats) -> Floats:
    """β − factor·x, written over β."""
    return daxpy(x, beta, len(x), -factor)
