"""A first model for a table that nobody has described: a target and its features."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..errors import InputError
from ..limits import limits
from ..settings import Settings
from .columns import FEW_LEVELS, is_numeric, left_out_reason, name_words, sample_rows

_SAYS_TARGET = {"y", "target", "outcome", "label", "class", "response", "result"}
_USUAL_OUTCOMES = {
    *("survived", "survival", "died", "dead", "death", "disease", "diagnosis", "chd", "stroke"),
    *("fail", "failed", "failure", "success", "pass", "passed", "admit", "admitted", "approved"),
    *("churn", "churned", "exited", "attrition", "default", "defaulted", "fraud", "spam"),
    *("purchased", "bought", "clicked", "converted", "subscribed", "won", "species", "variety"),
}
_USUAL_FEATURES = {"sex", "gender", "race", "ethnicity", "year", "month", "day", "age", "region"}
_MAX_NUMBERED_CLASSES = 10
# Newton needs few passes over the rows, but each costs the square of the terms.
_LARGE_CELLS = 2_000_000
_MAX_NEWTON_TERMS = 100


@dataclass(frozen=True)
class Proposal:
    target: str
    features: tuple[str, ...]
    cut: float | None  # where to part a target that is a measurement
    large: bool  # many rows and few terms

    def settings(self) -> Settings:
        """An unpenalised run that reaches the optimum and is still worth watching."""
        return Settings(
            target=self.target,
            features=self.features,
            cut=self.cut,
            solver="newton" if self.large else "lbfgs",
            epochs=100,
        )


def propose(table: pd.DataFrame, target: str | None = None) -> Proposal:
    """What to fit first. Give `target` to keep that choice and propose the rest."""
    if len(table) < 2:
        raise InputError(
            "The table has only one row. Add more: a model needs several of each class."
        )
    if table.shape[1] < 2:
        raise InputError(
            "The table has only one column, and a model needs a target and a feature. "
            "If the file has more, choose another separator."
        )
    if target is not None and target not in table.columns:
        raise InputError(f"The table has no column “{target}”. Choose one of its columns.")
    usable = [name for name in table.columns if not left_out_reason(table[name])]
    sample = table.iloc[sample_rows(len(table))]
    levels = {name: max(2, sample[name].nunique()) for name in table.columns}
    if target is None:
        target = _likeliest_target(table, sample, usable, levels)
    features = tuple(name for name in usable if name != target)

    cut = middle_value(table[target]) if _is_measurement(sample[target], levels[target]) else None
    terms = sum(1 if is_numeric(table[name]) else levels[name] - 1 for name in features)
    classes = levels[target] if cut is None else 2
    return Proposal(
        target,
        features,
        cut,
        len(table) * terms > _LARGE_CELLS and terms * (classes - 1) <= _MAX_NEWTON_TERMS,
    )


def _is_measurement(sample: pd.Series, levels: int) -> bool:
    if not is_numeric(sample) or levels <= 2:
        return False
    if levels <= _MAX_NUMBERED_CLASSES and levels <= sample.count() / 2:
        return False
    if (sample.dropna() % 1 != 0).any() or levels > limits().classes:
        return True
    return bool(sample.value_counts().min() < 2)


def middle_value(column: pd.Series) -> float:
    """The median, or the value below it if none is above."""
    values = column.to_numpy(dtype=float, na_value=np.nan)
    values = values[np.isfinite(values)]
    if not values.size or values.min() == values.max():
        raise InputError(f"“{column.name}” does not vary, so it cannot be cut. Choose another.")
    return float(min(np.quantile(values, 0.5, method="lower"), values[values < values.max()].max()))


def _likeliest_target(
    table: pd.DataFrame, sample: pd.DataFrame, usable: list[str], levels: dict[str, int]
) -> str:
    """By its name, by having two values, and by standing last or first."""
    for name in table.columns:
        # Better to say that the outcome has one class than to predict some other column.
        is_named = str(name).lower() in _SAYS_TARGET
        if is_named and sample[name].nunique() == 1 and table[name].nunique() == 1:
            others = (other for other in usable if levels[other] <= FEW_LEVELS)
            if all(_is_measurement(sample[other], levels[other]) for other in others):
                return name
    if not usable:
        raise InputError(
            "No column can serve as a target: each is constant, mostly empty, a date or an "
            "identifier. Add a column with each row's class."
        )

    def score(name: str) -> float:
        words = name_words(name)
        place = 3 if name == usable[-1] else 2 if name == usable[0] else 0
        if levels[name] > limits().classes or _is_measurement(sample[name], levels[name]):
            return place + (8 if is_numeric(sample[name]) else 0) - 100
        return (
            place
            + (4 if levels[name] == 2 else 0 if levels[name] <= _MAX_NUMBERED_CLASSES else -3)
            + (10 if " ".join(words) in _SAYS_TARGET else 0)
            + (6 if not (_USUAL_OUTCOMES | _SAYS_TARGET - {"y"}).isdisjoint(words) else 0)
            - (6 if not _USUAL_FEATURES.isdisjoint(words) else 0)
        )

    return max(reversed(usable), key=score)
