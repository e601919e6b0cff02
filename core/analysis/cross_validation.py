"""k-fold cross-validation on the training rows, with all preparation learnt inside each fold."""

import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from ..arrays import Bools, Floats
from ..data.design import Design
from ..data.labels import counted, listing
from ..errors import InputError
from ..lazy import imported
from ..ranges import Range
from ..settings import Settings
from ..solvers.auto import minimise, watched
from ..training.history import record
from ..training.problem import Problem
from ..training.separation import find_separation
from .measures import score_rows

FOLDS = Range(2, 100)
TOLERANCE = 1e-8

OnProgress = Callable[[float], None]  # told the share of the work done; may raise to abandon it


@dataclass(frozen=True, eq=False)
class Folds:
    """Which training rows each fold holds back."""

    held: list[Bools]
    notes: tuple[str, ...]

    def designs(self, design: Design, settings: Settings) -> Iterator[Design]:
        """One at a time, since each is a copy of the rows."""
        for held in self.held:
            yield design.resplit(settings, design.train.rows, design.train.labels, held)


def make_folds(design: Design, count: int, seed: int) -> Folds:
    """scikit-learn's `StratifiedKFold(count, shuffle=True, random_state=seed)`."""
    count, labels = int(FOLDS.checked("The number of folds", count)), design.train.labels
    sizes, notes = np.bincount(labels), []
    if sizes.max() < 2:
        raise InputError("Cross-validation needs two training rows of some class. Add rows.")
    if sizes.max() < count:
        count = int(sizes.max())
        notes.append(f"No class has more than {count} training rows, so there are {count} folds.")
    if rare := [design.classes[label] for label in np.flatnonzero(sizes < count)]:
        notes.append(
            f"There are fewer training rows of {listing(rare)} than folds, so some folds have "
            "none to test on."
        )
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The least populated class")
        splits = list(
            imported("sklearn.model_selection")
            .StratifiedKFold(count, shuffle=True, random_state=seed)
            .split(labels, labels)
        )
    held = [np.zeros(len(labels), dtype=bool) for _ in splits]
    for mask, (_, rows) in zip(held, splits, strict=True):
        # A class's only row is never held back: the model could not learn that class without it.
        mask[rows] = sizes[labels[rows]] > 1
    return Folds(held, tuple(notes))


@dataclass(frozen=True, eq=False)
class CrossValidation:
    # A row for each fold, from 1, with the columns of `score_rows`.
    scores: pd.DataFrame
    notes: tuple[str, ...]

    @property
    def means(self) -> dict[str, float]:
        """Of each score, over the folds where it is defined."""
        return {name: float(self.scores[name].mean()) for name in self.scores.columns}


def cross_validate(
    design: Design, settings: Settings, folds: int = 10, on_progress: OnProgress | None = None
) -> CrossValidation:
    """Fit each fold to its optimum and score its held rows. The test rows play no part."""
    plan = make_folds(design, folds, settings.seed)
    report = on_progress or (lambda share: None)
    scores: list[dict[str, float]] = []
    separated, count = 0, len(plan.held)
    last: tuple[Design, Floats] | None = None
    for done, fold in enumerate(plan.designs(design, settings)):
        report(done / count)
        problem = Problem.of(fold, settings)
        start = last[1] if last and last[0].encoder.terms == fold.encoder.terms else None
        pause = partial(report, done / count)
        with watched(pause):
            beta, is_separated = fit_outright(problem, settings, start, pause)
        last, separated = (fold, beta), separated + is_separated
        assert problem.test_objective is not None
        scores.append(score_rows(problem.test_objective, beta, settings.threshold))
    report(1.0)
    notes = list(plan.notes)
    if separated:
        notes.append(
            f"In {counted(separated, 'fold')} the classes are separated, so the log loss depends "
            "on where the solver stopped. A penalty cures that."
        )
    return CrossValidation(
        pd.DataFrame(scores, pd.RangeIndex(1, count + 1, name="fold")), tuple(notes)
    )


def fit_outright(
    problem: Problem,
    settings: Settings,
    start: Floats | None = None,
    pause: Callable[[], None] = lambda: None,
) -> tuple[Floats, bool]:
    """The best β, and whether the rows are separated. A perceptron has none, so it runs as set."""
    objective = problem.objective
    if not objective.loss.has_probabilities:
        history = record(objective, settings.but(start=None), on_progress=lambda _: pause())
        return history.betas[-1], False
    if not objective.loss.convex:
        return problem.furthest, False
    beta = minimise(objective, start, TOLERANCE)
    if settings.penalised or not find_separation(objective, beta, named=False):
        return beta, False
    # With no optimum to erase it, the last fold's fit would carry over what it saw of these rows.
    return (beta if start is None else minimise(objective, tolerance=TOLERANCE)), True
