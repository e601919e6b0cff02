"""How much a row of each class counts in the loss."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from ..arrays import Floats
from ..data.labels import find_label, label_text
from ..errors import InputError
from ..ranges import Range

BALANCED = "balanced"
# Never zero: a class that counts for nothing has no finite intercept, even under a penalty.
CLASS_WEIGHTS = Range(1e-6, 1e6)

ClassWeight = str | Mapping[Any, float] | Sequence[tuple[Any, float]] | None


def checked_class_weight(given: Any) -> ClassWeight:
    """None, "balanced", or sorted pairs of a class's name and its weight."""
    if given is None or (isinstance(given, str) and given == BALANCED):
        return given
    try:
        named = dict(given)
    except (TypeError, ValueError):
        raise InputError(
            "class_weight must be “balanced”, or give a weight for each class, as a dict."
        ) from None
    weights = {
        label_text(name): CLASS_WEIGHTS.checked(f"The weight of “{label_text(name)}”", weight)
        for name, weight in named.items()
    }
    return tuple(sorted(weights.items())) or None


def class_weights(
    class_weight: ClassWeight, classes: Sequence[Any], sizes: Iterable[float], target: str
) -> Floats:
    """A weight for each class, given its size. A class that is not named has a weight of 1."""
    if isinstance(class_weight, str):
        totals = np.fromiter(sizes, float)
        return totals.sum() / (len(classes) * totals)
    weights = np.ones(len(classes))
    for name, weight in dict(class_weight or ()).items():
        weights[find_label(classes, name, target)] = weight
    return weights
