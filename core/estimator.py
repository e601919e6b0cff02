"""The solvers as a scikit-learn estimator."""

import warnings
from collections.abc import Sequence
from functools import cache, lru_cache
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.metaestimators import available_if
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import assert_all_finite, check_is_fitted, validate_data

from .analysis.separation import SURE_STEP, find_separation
from .arrays import Floats, Ints
from .data.labels import counted
from .errors import InputError
from .history import record
from .model.losses import LOSSES, Loss, Softmax
from .model.objective import Objective
from .settings import Settings
from .solvers import auto
from .solvers.base import State


class SeparationWarning(ConvergenceWarning):
    """No finite optimum exists, so the coefficients are only a point on the way."""


def _has_probabilities(model: "LogisticClassifier") -> bool:
    return model.loss != "perceptron"


class LogisticClassifier(ClassifierMixin, BaseEstimator):
    """Minimises mean loss + l1·‖β‖₁ + l2/2·‖β‖² on X as given. The keywords are `Settings`'s.

    `coef_` and `intercept_` have scikit-learn's shapes, and `n_iter_` counts epochs.
    """

    def __init__(
        self,
        solver: str = "auto",
        *,
        loss: str = "cross_entropy",
        l1: float = 0.0,
        l2: float = 0.0,
        learning_rate: float = 0.1,
        epochs: int = 1000,
        batch_size: int = 16,
        shuffle: bool = True,
        start: Sequence[float] | None = None,
        tolerance: float = 1e-8,
        seed: int = 0,
    ) -> None:
        self.solver = solver
        self.loss = loss
        self.l1 = l1
        self.l2 = l2
        self.learning_rate = learning_rate
        self.epochs = epochs
        self.batch_size = batch_size
        self.shuffle = shuffle
        self.start = start
        self.tolerance = tolerance
        self.seed = seed

    def fit(self, X: ArrayLike, y: ArrayLike) -> "LogisticClassifier":
        settings = self._settings()
        features, y = self._checked(X, y)
        classes, labels = _encode(y)
        if len(classes) < 2:
            raise InputError("y holds only one class, so there is nothing to tell apart.")
        if len(classes) > 2 and settings.loss != "cross_entropy":
            raise InputError(
                f"Only binary classification is supported by the {settings.loss} loss. "
                "Use cross_entropy."
            )
        objective = Objective(
            features, labels, len(classes), settings.loss, settings.l1, settings.l2
        )
        with np.errstate(all="ignore"):
            direct = settings.solver == "auto" and settings.start is None
            fit = (_fit_auto if direct else _fit_any)(objective, settings)
            _warn(objective, settings, fit)

        self.n_iter_, weights = fit.epochs, np.atleast_2d(objective.weights(fit.beta))
        if len(classes) > 2:
            weights[:, : objective.pinned] -= weights[:, : objective.pinned].mean(axis=0)
        self.classes_, self.intercept_, self.coef_ = classes, weights[:, 0], weights[:, 1:]
        return self

    def decision_function(self, X: ArrayLike) -> Floats:
        """Each row's score, or with more than two classes its score for each."""
        check_is_fitted(self)
        scores = validate_data(self, X, dtype=float, reset=False) @ self.coef_.T + self.intercept_
        return scores[:, 0] if len(self.classes_) == 2 else scores

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        scores = self.decision_function(X).T
        return self.classes_[self._loss().predict(scores)]

    @available_if(_has_probabilities)
    def predict_proba(self, X: ArrayLike) -> Floats:
        scores = self.decision_function(X).T
        return self._loss().probabilities(scores).T

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = self.loss == "cross_entropy"
        return tags

    def _loss(self) -> Loss:
        return LOSSES[self.loss] if len(self.classes_) == 2 else Softmax(len(self.classes_))

    def _settings(self) -> Settings:
        values = _read_keywords(self)
        try:
            return _settings_of(*values)
        except TypeError:  # a list cannot be a cache's key
            return _settings_of.__wrapped__(*values)

    def _checked(self, X: Any, y: Any) -> tuple[Floats, NDArray[Any]]:
        """scikit-learn's checks take longer than a small fit, so plain arrays go round them."""
        plain = type(X) is type(y) is np.ndarray and X.dtype == float and y.dtype.kind in "biuU"
        if plain and X.ndim == 2 and X.size and y.shape == X.shape[:1]:
            self.__dict__.pop("feature_names_in_", None)
            self.n_features_in_ = X.shape[1]
        else:
            X, y = validate_data(self, X, y, dtype=float, ensure_all_finite=False)
            check_classification_targets(y)
        return (X if X.flags.forc else np.ascontiguousarray(X)), y


_KEYWORDS = tuple(LogisticClassifier().get_params())
_read_keywords = attrgetter(*_KEYWORDS)


@lru_cache(maxsize=64, typed=True)
def _settings_of(*values: Any) -> Settings:
    """Checking them takes as long as a small fit."""
    return Settings(target="y", **dict(zip(_KEYWORDS, values, strict=True)))


def _encode(y: NDArray[Any]) -> tuple[NDArray[Any], Ints]:
    """The classes in order, and each row's place among them. Zeros and ones need no sorting."""
    if y.dtype.kind in "biu" and y.min() == 0 and (top := int(y.max())) < 100:
        labels = y.astype(int, copy=False)
        if top == 1 or np.bincount(labels).all():
            return np.arange(top + 1).astype(y.dtype), labels
    return np.unique(y, return_inverse=True)


class _Fit(NamedTuple):
    beta: Floats
    epochs: int
    arrived: bool
    may_be_separated: bool


def _fit_auto(objective: Objective, settings: Settings) -> _Fit:
    """With no history to keep."""
    search = auto.update(auto.first(np.zeros(objective.size), objective), objective)
    # A gap in X spoils the first gradient, which saves a pass to look for one.
    if not search.steepness < np.inf:
        assert_all_finite(objective.matrix.features, input_name="X")
    beta, steps, search = auto.finish(search, objective, settings.tolerance, settings.epochs - 1)
    arrived = search.steepness < max(settings.tolerance, auto.EXACT)
    return _Fit(beta, steps + 1, arrived, not settings.penalised and _runs_on(search, objective))


def _runs_on(search: auto.Search, objective: Objective) -> bool:
    """On separated data Newton's steps never shrink, so a short last one spares the real test."""
    if search.bowl is None or search.bowl.kind not in ("sample", "exact"):
        return True
    is_newtons = search.bowl.kind == "exact" and search.age == 1 and objective.classes == 2
    return np.abs(objective.scores(search.direction)).max() > (SURE_STEP if is_newtons else 0.1)


def _fit_any(objective: Objective, settings: Settings) -> _Fit:
    assert_all_finite(objective.matrix.features, input_name="X")
    convex, best = objective.loss.convex, cache(lambda: objective.value(auto.minimise(objective)))

    def has_arrived(state: State) -> bool:
        return not convex or objective.is_near(state.beta, best(), settings.tolerance)

    history = record(objective, settings, has_arrived)
    unbounded = convex and not settings.penalised
    return _Fit(history.betas[-1], history.last_epoch, history.ending == "flat", unbounded)


def _warn(objective: Objective, settings: Settings, fit: _Fit) -> None:
    if not settings.tolerance:
        return
    # A run that blew up is no place to search from.
    near = fit.beta if fit.arrived else np.zeros(objective.size)
    if fit.may_be_separated and (found := find_separation(objective, near, named=False)):
        extent = "completely" if found.complete else "in part"
        message = f"The classes are separated {extent}, so no finite estimate exists. Set l2."
        warnings.warn(message, SeparationWarning, stacklevel=3)
    elif not fit.arrived:
        message = (
            f"The {settings.solver} solver ended short of the optimum after "
            f"{counted(fit.epochs, 'epoch')}. Standardise X, allow more epochs, change the "
            "learning rate, or use the auto solver."
        )
        warnings.warn(message, ConvergenceWarning, stacklevel=3)
