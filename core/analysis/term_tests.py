"""A likelihood-ratio test for each feature or interaction, as R's `drop1` gives."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.special import chdtrc

from ..arrays import Floats, Ints
from ..data.terms import Term
from ..model.objective import Objective
from ..solvers import auto
from ..training.optimum import confirm
from ..training.problem import Problem


def term_groups(terms: Sequence[Term]) -> dict[str, list[int]]:
    """Each feature or interaction, with the indices of its terms. A power is its feature's."""
    groups: dict[str, list[int]] = {}
    for index, term in enumerate(terms):
        groups.setdefault(term.group, []).append(index)
    return groups


def droppable_groups(terms: Sequence[Term]) -> dict[str, list[int]]:
    """Marginality: a feature stays for as long as an interaction holds it."""
    groups = term_groups(terms)
    factors = {name: frozenset(terms[indices[0]].features) for name, indices in groups.items()}
    products = [each for each in factors.values() if len(each) > 1]
    return {
        name: indices
        for name, indices in groups.items()
        if not any(factors[name] < product for product in products)
    }


def coefficient_indices(terms: Sequence[int], width: int, equations: int) -> Ints:
    """Where some terms' coefficients are in an unpenalised β, of `width` for each equation."""
    return (width * np.arange(equations)[:, None] + np.add(terms, 1)).ravel()


def drop_tests(problem: Problem, fit: auto.Refined | None) -> pd.DataFrame:
    """`chi_square`, `df` and `p_value`. Without a maximum-likelihood `fit`, only `df`."""
    objective, groups = problem.objective, droppable_groups(problem.design.encoder.terms)
    df = np.array([len(terms) for terms in groups.values()]) * (objective.classes - 1)
    chi_square = np.full(len(groups), np.nan)
    if fit:
        beta, objective = objective.recentre(fit.beta), objective.centred
        full = objective.value(beta)
        for done, terms in enumerate(groups.values()):
            # A separated β is far out along a direction that the smaller model may lack.
            start = None if problem.separation else _warm_start(objective, beta, fit, terms)
            rise = _least_loss_without(objective, terms, start) - full
            chi_square[done] = 2 * objective.matrix.rows * np.maximum(rise, 0)
    columns = {"chi_square": chi_square, "df": df, "p_value": chdtrc(df, chi_square)}
    return pd.DataFrame(columns, pd.Index(list(groups), name="feature"))


def _warm_start(objective: Objective, beta: Floats, fit: auto.Refined, terms: list[int]) -> Floats:
    """The optimum of the loss's quadratic approximation, with these terms held at zero."""
    indices = coefficient_indices(terms, objective.matrix.width, objective.classes - 1)
    root = fit.factor.root
    return np.delete(beta - root @ np.linalg.lstsq(root[indices], beta[indices])[0], indices)


def _least_loss_without(objective: Objective, terms: list[int], start: Floats | None) -> float:
    """NaN if the fit ends short of its optimum."""
    features = objective.matrix.features
    if len(terms) == features.shape[1]:
        shares = np.bincount(objective.labels) / objective.matrix.rows
        return float(-shares @ np.log(shares))
    kept = np.delete(np.arange(features.shape[1]), terms)
    smaller = objective.with_features(features[:, kept])
    found = confirm(smaller, auto.search(smaller, start), auto.EXACT, auto.MAX_STEPS, named=False)
    return smaller.value(found.beta) if found.converged or found.separation else np.nan
