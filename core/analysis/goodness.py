"""Goodness of fit: the outcomes observed in groups of rows, against those the model expects."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import chdtrc, xlogy

from ..arrays import Floats, Ints
from ..data.design import Part

RISK_GROUPS = 10


class Grouped(NamedTuple):
    """Counts of shape (classes, groups)."""

    observed: Floats
    expected: Floats

    @classmethod
    def of(cls, probabilities: Floats, labels: Ints, keys: Ints) -> "Grouped":
        """Rows with the same key, a whole number from 0, make a group."""
        used = np.bincount(keys) > 0
        observed = [np.bincount(keys, labels == label) for label in range(len(probabilities))]
        expected = [np.bincount(keys, p) for p in probabilities]
        return cls(np.array(observed, float)[:, used], np.array(expected, float)[:, used])

    @property
    def pearson(self) -> float:
        squares = np.square(self.observed - self.expected)
        return float((squares / np.maximum(self.expected, 1e-300)).sum())

    @property
    def deviance(self) -> float:
        logs = xlogy(self.observed, self.observed) - xlogy(self.observed, self.expected)
        return max(2 * float(logs.sum()), 0.0)


def risk_groups(probabilities: Floats, labels: Ints, reference: int) -> Grouped:
    """Cut at the deciles of the chance of not being the reference class, ties kept together."""
    # Equal rows can differ in the last digit of their score, which must not part them.
    risk = (1 - probabilities[reference]).round(12)
    cuts = np.unique(np.quantile(risk, np.linspace(0, 1, RISK_GROUPS + 1)))
    return Grouped.of(probabilities, labels, np.searchsorted(cuts[1:-1], risk))


def count_groups(probabilities: Floats, individuals: Part) -> Grouped:
    """The groups of a table of counts.

    Rows of successes and trials are groups as they stand, as in R. Where each row holds one
    outcome, rows that agree in every term are joined.
    """
    features, labels, rows = individuals
    by_row = Grouped.of(probabilities, labels, rows)
    if (np.count_nonzero(by_row.observed, axis=0) > 1).any():
        return by_row
    _, first, row_of = np.unique(rows, return_index=True, return_inverse=True)
    patterns = np.unique(features[first], axis=0, return_inverse=True)[1].ravel()
    return Grouped.of(probabilities, labels, patterns[row_of])


def goodness_of_fit(by_risk: Grouped, counted: Grouped | None, parameters: int) -> pd.DataFrame:
    """`chi_square`, `df` and `p_value` of each test. With no degree of freedom, p is NaN.

    `counted` holds the groups of a table of counts, each fitted exactly by the saturated model.
    """
    classes, groups = by_risk.observed.shape
    tests = {"hosmer_lemeshow": (by_risk.pearson, max(groups - 2, 0) * (classes - 1))}
    if counted:
        df = max(counted.observed[1:].size - parameters, 0)
        tests |= {"grouped_deviance": (counted.deviance, df), "pearson": (counted.pearson, df)}
    table = pd.DataFrame(list(tests.values()), list(tests), ["chi_square", "df"])
    p_value = chdtrc(table["df"].where(table["df"] > 0), table["chi_square"])
    return table.assign(p_value=p_value).rename_axis("test")
