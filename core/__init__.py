"""Logistic regression, one step at a time. See docs/python-api.md."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .analysis.curves import curves
from .data.datasets import Dataset, load_dataset
from .errors import InputError
from .settings import Settings
from .training.run import Run, train

if TYPE_CHECKING:
    from .analysis.comparison import compare
    from .analysis.inference import infer
    from .data.reading import ReadOptions, read_table
    from .estimator import LogisticClassifier

# Imported on first use: what they need would delay the app's first chart.
_ON_DEMAND = {
    "LogisticClassifier": ".estimator",
    "ReadOptions": ".data.reading",
    "compare": ".analysis.comparison",
    "infer": ".analysis.inference",
    "read_table": ".data.reading",
}

__all__ = [
    "Dataset",
    "InputError",
    "LogisticClassifier",
    "ReadOptions",
    "Run",
    "Settings",
    "compare",
    "curves",
    "infer",
    "load_dataset",
    "read_table",
    "train",
]


def __getattr__(name: str) -> Any:
    if name not in _ON_DEMAND:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_ON_DEMAND[name], __name__), name)
