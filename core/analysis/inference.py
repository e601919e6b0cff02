"""The fit on all usable rows, with standard errors and tests where they hold."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import chdtrc, expit, ndtr, ndtri

from ..arrays import Bools, Floats
from ..data.design import Design
from ..data.features import read_column
from ..errors import InputError
from ..lazy import lazy
from ..model.cholesky import inverse_root
from ..model.objective import LARGEST_HESSIAN, log_losses
from ..problem import Problem, reference_class
from ..run import Run
from ..settings import Settings
from .diagnosis import explain_separation
from .separation import Separation

CONFIDENCE = 0.95
_REACH = float(ndtri((1 + CONFIDENCE) / 2))  # standard errors on each side of an estimate


def infer(run: Run) -> "Inference":
    """The optimum of the run's model on all usable rows, as R would print it."""
    return infer_model(run.design, run.settings)


def infer_model(design: Design, settings: Settings) -> "Inference":
    """`infer` without a run: the solver and the split make no difference."""
    if not settings.penalised:
        settings = settings.but(standardize=True)  # the same fit, with more digits
    rows = np.concatenate([design.train.rows, design.test.rows])
    labels = np.concatenate([design.train.labels, design.test.labels])
    order = np.argsort(rows, kind="stable")
    whole = design.resplit(settings, rows[order], labels[order], np.zeros(len(rows), dtype=bool))
    problem = Problem.of(whole, settings)
    beta = np.full(problem.objective.size, np.nan)
    if problem.objective.loss.has_probabilities:
        beta = problem.furthest
    return Inference(problem, beta, reference_class(design, settings), _caveat(problem))


def _caveat(problem: Problem) -> str | None:
    objective = problem.objective
    if not objective.loss.has_probabilities:
        return "The perceptron has no probabilities, so it has no odds, standard errors or tests."
    if problem.separation:
        return f"{explain_separation(problem, problem.separation)} No standard error holds."
    if objective.l1 or objective.l2:
        return (
            "The penalty pulls these estimates towards zero, so the usual standard errors, "
            "intervals and p-values do not hold."
        )
    if not objective.loss.convex:
        return (
            "Squared error is not maximum likelihood, so the usual standard errors, intervals "
            "and p-values do not hold."
        )
    if problem.design.has_fillings:
        return (
            "Filled gaps pass for measurements, which biases the estimates, so the usual standard "
            "errors, intervals and p-values do not hold."
        )
    if objective.size > LARGEST_HESSIAN:
        return (
            f"Standard errors are worked out for up to {LARGEST_HESSIAN:,} coefficients, and "
            f"this model has {objective.size:,}. Use fewer features or classes."
        )
    return None


@dataclass(frozen=True, eq=False)
class Inference:
    """Whatever does not hold is NaN, and `caveat` says why."""

    problem: Problem  # every usable row is a training row
    beta: Floats
    reference: int
    caveat: str | None

    @property
    def design(self) -> Design:
        return self.problem.design

    @property
    def separation(self) -> Separation | None:
        return self.problem.separation if self.problem.objective.loss.has_probabilities else None

    @lazy
    def table(self) -> pd.DataFrame:
        """In the data's units, indexed by class and term. Intervals are Wald's, at 95%."""
        estimate = self._reported(self.beta)
        if self.separation:
            estimate[~self._has_limit()] = np.nan
        error = np.full_like(estimate, np.nan)
        if not self.caveat:
            error = np.linalg.norm(self._reported(self._root.T), axis=0)
        z, low, high = estimate / error, estimate - _REACH * error, estimate + _REACH * error
        columns = {"estimate": estimate, "std_error": error, "z": z, "p_value": 2 * ndtr(-abs(z))}
        with np.errstate(over="ignore"):
            odds = {"odds_ratio": estimate, "odds_ratio_low": low, "odds_ratio_high": high}
            columns |= {"low": low, "high": high} | {n: np.exp(v) for n, v in odds.items()}
        return pd.DataFrame(columns, self._index)

    @lazy
    def covariance(self) -> pd.DataFrame | None:
        """Of the table's estimates."""
        if self.caveat:
            return None
        root = self._reported(self._root.T)
        return pd.DataFrame(root.T @ root, self._index, self._index)

    @lazy
    def summary(self) -> dict[str, float]:
        objective = self.problem.objective
        rows, classes = objective.matrix.rows, objective.classes
        likelihood = -float(log_losses(objective, self.beta).sum())
        counts = np.bincount(objective.labels)
        null = float(counts @ np.log(counts / rows))
        parameters = (classes - 1) * objective.matrix.width
        ratio, freedom = 2 * (likelihood - null), parameters - (classes - 1)
        plain = objective.loss.convex and not (objective.l1 or objective.l2 or self.separation)
        plain = plain and not self.design.has_fillings
        tests = {
            "aic": 2 * parameters - 2 * likelihood,
            "bic": float(np.log(rows)) * parameters - 2 * likelihood,
            "lr_statistic": ratio,
            "lr_p_value": float(chdtrc(freedom, max(ratio, 0))),
        }
        return {
            "rows": rows,
            "parameters": parameters,
            "log_likelihood": likelihood,
            "null_log_likelihood": null,
            "deviance": -2 * likelihood,
            "null_deviance": -2 * null,
            "mcfadden": 1 - likelihood / null,
            "nagelkerke": float(np.expm1(-ratio / rows) / np.expm1(2 * null / rows)),
            "lr_df": freedom,
        } | (tests if plain else dict.fromkeys(tests, np.nan))

    def curve(
        self,
        feature: str,
        of_class: int = -1,
        case: Mapping[str, Any] | None = None,
        points: int = 120,
    ) -> pd.DataFrame:
        """`probability` of a class, with `low` and `high`, at each `value` or level of a feature.

        The other features are as in `case`, or else at their mean or commonest level.
        """
        objective, encoder = self.problem.objective, self.design.encoder
        names = [known.name for known in encoder.features]
        if feature not in names:
            raise InputError(f"“{feature}” is not among the model's features.")
        varied, of_class = encoder.feature(feature), of_class % objective.classes
        grid = np.linspace(varied.low, varied.high, len(varied.levels or ()) or points)
        held = pd.DataFrame([{n: v for n, v in (case or {}).items() if n in names}])
        values: dict[str, Floats] = {feature: grid}
        for known in map(encoder.feature, held.columns.difference([feature])):
            column = read_column(held, known.name, known.levels is not None)
            values[known.name] = known.values_of(column, True, [])
        x = np.insert(encoder.encode(values), 0, 1, axis=1)

        scores = objective.weights(self.beta) @ x.T
        log_odds, reach = objective.loss.log_odds(scores, of_class), np.full(len(x), np.nan)
        if not self.caveat:
            # The delta method: log-odds rise with the class's score and fall with its rivals'.
            by_class = np.delete(objective.by_class(self.beta) @ x.T, of_class, axis=0)
            rivals = np.exp(by_class - by_class.max(axis=0))
            slopes = np.insert(-rivals / rivals.sum(axis=0), of_class, 1, axis=0)
            gradients = (slopes.T[:, :, None] * x[:, None]).reshape(len(x), -1)
            reach = _REACH * np.linalg.norm(gradients[:, objective.pinned :] @ self._root, axis=1)
        band = {"low": expit(log_odds - reach), "high": expit(log_odds + reach)}
        return pd.DataFrame({"value": varied.levels or grid, "probability": expit(log_odds)} | band)

    @lazy
    def _root(self) -> Floats:
        """R such that RRᵀ is the covariance of β."""
        objective = self.problem.objective
        return inverse_root(objective.hessian(self.beta) * objective.matrix.rows)

    @property
    def _index(self) -> pd.MultiIndex:
        classes = [c for place, c in enumerate(self.design.classes) if place != self.reference]
        terms = self.design.encoder.term_names
        return pd.MultiIndex.from_product([classes, terms], names=["class", "term"])

    def _reported(self, beta: Floats) -> Floats:
        """From the solver's β to the table's estimates. It is linear, and works on a stack."""
        weights = self.problem.objective.by_class(beta)
        weights = np.delete(weights - weights[..., [self.reference], :], self.reference, axis=-2)
        return self.design.encoder.in_data_units(weights).reshape(*beta.shape[:-1], -1)

    def _has_limit(self) -> Bools:
        """Under separation, the estimates that the overlapping rows still pin down."""
        objective = self.problem.objective
        if objective.size > LARGEST_HESSIAN:
            return np.zeros(objective.size, dtype=bool)
        curvatures, directions = np.linalg.eigh(objective.hessian(self.beta))
        shares = self._reported(directions.T) ** 2
        return shares[curvatures < 1e-8].sum(axis=0) < 1e-10 * shares.sum(axis=0)


def condition_number(problem: Problem) -> float | None:
    """Of the Hessian at the optimum: how much longer the valley is than wide, squared.

    None without an optimum, under another loss than cross-entropy, or for too large a Hessian.
    """
    objective = problem.objective
    if not objective.loss.convex or objective.size > LARGEST_HESSIAN or problem.optimum is None:
        return None
    moving = (problem.optimum != 0) | (objective.penalised == 0)
    hessian = objective.hessian(problem.optimum, np.flatnonzero(moving) if objective.l1 else None)
    # The least eigenvalue is lost in rounding, so take the inverse's greatest.
    return float(np.linalg.eigvalsh(hessian)[-1] * np.linalg.norm(inverse_root(hessian), 2) ** 2)
