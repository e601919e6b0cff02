"""Confidence intervals for observed proportions."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtri

from ..arrays import Floats


def wilson_interval(proportion: Floats, rows: ArrayLike) -> tuple[Floats, Floats]:
    """The ends of Wilson's 95% score interval for a proportion observed in this many rows."""
    weight = ndtri(0.975) ** 2 / np.asarray(rows)
    centre = (proportion + weight / 2) / (1 + weight)
    half_width = np.sqrt(weight * (proportion * (1 - proportion) + weight / 4)) / (1 + weight)
    return centre - half_width, centre + half_width
