"""The labels and weights that `LogisticClassifier.fit` is given, as the objective needs them."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.utils import check_array
from sklearn.utils.class_weight import compute_class_weight

from .arrays import Floats, Ints
from .errors import InputError
from .model.objective import Objective


def encode_labels(y: NDArray[Any]) -> tuple[NDArray[Any], Ints]:
    """The classes in order, and each row's place among them. Zeros and ones need no sorting."""
    if y.dtype.kind in "biu" and y.min() == 0 and (top := int(y.max())) < 100:
        labels = y.astype(int, copy=False)
        if top == 1 or np.bincount(labels).all():
            return np.arange(top + 1).astype(y.dtype), labels
    return np.unique(y, return_inverse=True)


def weighted_rows(
    features: Floats, y: NDArray[Any], sample_weight: ArrayLike | None, class_weight: Any
) -> tuple[Floats, NDArray[Any], Floats | None]:
    """The rows that have any weight, and their weights unless these are all equal."""
    weights = np.ones(len(y))
    if sample_weight is not None:
        given = np.full(len(y), sample_weight) if np.isscalar(sample_weight) else sample_weight
        weights = check_array(given, ensure_2d=False, dtype=float, input_name="sample_weight")
        if weights.shape != y.shape or weights.min() < 0:
            raise InputError(f"sample_weight must be {len(y):,} numbers, none of them negative.")
    if class_weight is not None:
        classes, labels = encode_labels(y)
        with np.errstate(divide="ignore", invalid="ignore"):
            by_class = compute_class_weight(
                class_weight, classes=classes, y=y, sample_weight=weights
            )
        by_row = np.where(weights > 0, by_class[labels], 0)
        if not (np.isfinite(by_row) & (by_row >= 0)).all():
            raise InputError("class_weight must give finite numbers, none of them negative.")
        weights = weights * by_row
    if not weights.any():
        raise InputError("Every weight is zero. Give some rows of each class a weight above zero.")
    if not (kept := weights > 0).all():
        features, y, weights = features[kept], y[kept], weights[kept]
    return features, y, weights if np.ptp(weights) else None


def distinct_rows(objective: Objective) -> Objective:
    """The same objective on sorted rows, with repeats merged into weights."""
    matrix = objective.matrix
    table = np.column_stack([objective.labels, matrix.take(slice(None))[:, 1:]])
    distinct, merged_into = np.unique(table, axis=0, return_inverse=True)
    weights = np.bincount(merged_into, matrix.row_weights).astype(float)
    # Rounded, so that a weight of 3 and three rows give the very same number.
    weights = (weights / weights.max()).astype(np.float32).astype(float)
    return objective.on(distinct[:, 1:].copy(), distinct[:, 0].astype(int), weights)
