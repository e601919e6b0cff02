"""A first model for a table that nobody has described: a target, its features and a solver."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..errors import InputError
from ..settings import Settings
from .columns import is_numeric, left_out_columns, plain_table, sample_rows
from .positive_class import event_label
from .target_ranking import is_measurement, is_named_target, rank_targets

# At this chance or below, the page asks: a question costs less than a wrong model.
SURE_CHANCE = 0.6
MAX_CANDIDATES = 5
# L-BFGS has more steps to watch than `auto`, but is slow once the slopes outnumber the steps that
# it remembers.
_MAX_LBFGS_SLOPES = 10
_MAX_LBFGS_ROWS = 100_000
_EPOCHS = {"lbfgs": 1000, "auto": 100}


@dataclass(frozen=True)
class Proposal:
    """What to fit first, and how certain the choice of target is."""

    target: str
    features: tuple[str, ...]
    cut: float | None  # where to part a target that is a measurement
    positive: str | None  # the event, if it is not the class that `Settings` takes by default
    solver: str
    sure: bool  # if not, the user should be asked for the target
    candidates: tuple[str, ...]  # the likeliest targets, `target` first

    def settings(self) -> Settings:
        """An unpenalised run that reaches the optimum."""
        return Settings(
            target=self.target,
            positive=self.positive,
            features=self.features,
            cut=self.cut,
            solver=self.solver,
            epochs=_EPOCHS[self.solver],
        )


def propose(table: pd.DataFrame, target: str | None = None) -> Proposal:
    """Guess the model that a person would fit. Give `target` to have only the rest guessed."""
    table = plain_table(table)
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
    left_out = left_out_columns(table)
    usable = [name for name in table.columns if name not in left_out]
    sample = table.iloc[sample_rows(len(table))]
    if target is None:
        target = _constant_outcome(table, sample, usable)
    chances = rank_targets(sample[usable]) if target is None else {target: 1.0}
    if not chances:
        raise InputError(
            "No column can serve as a target: each is constant, mostly empty, a date or an "
            "identifier. Add a column with each row's class."
        )
    target = next(iter(chances))
    features = tuple(name for name in usable if name != target)
    cut = middle_value(table[target]) if is_measurement(sample[target]) else None

    terms = sum(1 if is_numeric(sample[name]) else sample[name].nunique() - 1 for name in features)
    classes = sample[target].nunique() if cut is None else 2
    is_small = terms * (classes - 1) <= _MAX_LBFGS_SLOPES and len(table) <= _MAX_LBFGS_ROWS
    return Proposal(
        target,
        features,
        cut,
        positive=event_label(table[target]) if cut is None else None,
        solver="lbfgs" if is_small else "auto",
        sure=chances[target] > SURE_CHANCE,
        candidates=tuple(chances)[:MAX_CANDIDATES],
    )


def middle_value(column: pd.Series) -> float:
    """The median, or the value below it if none is above."""
    values = column.to_numpy(dtype=float, na_value=np.nan)
    values = values[np.isfinite(values)]
    if not values.size or values.min() == values.max():
        raise InputError(f"“{column.name}” does not vary, so it cannot be cut. Choose another.")
    return float(min(np.quantile(values, 0.5, method="lower"), values[values < values.max()].max()))


def _constant_outcome(table: pd.DataFrame, sample: pd.DataFrame, usable: list[str]) -> str | None:
    """A column named as the target that has one value, if no other column holds classes.

    It is better to say that the outcome has one class than to predict some other column.
    """
    for name in filter(is_named_target, table.columns):
        is_constant = sample[name].nunique() == 1 and table[name].nunique() == 1
        if is_constant and all(is_measurement(sample[other]) for other in usable):
            return name
    return None
