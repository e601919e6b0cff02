"""Fits the weights in core/data/target_ranking.py, and cross-validates them.

`python -m tests.benchmarks.proposal_weights` prints them for the development tables.
"""

from typing import NamedTuple
from unittest.mock import patch

import numpy as np
from scipy.optimize import minimize

from logitlab.core.data import proposal
from logitlab.core.data.target_ranking import WEIGHTS, rank_targets
from logitlab.core.data.target_signs import signs_of

RIDGE = 0.4
SIGNS = list(WEIGHTS)
# From the free parameters to the weights. R's tables tend to put the outcome first and other
# collections last, so a last column is made to weigh the same as a first one of two values.
TIES = np.eye(len(SIGNS))
TIES[SIGNS.index("last")] = np.isin(SIGNS, ["first", "the first column of two values"])


class Choice(NamedTuple):
    signs: np.ndarray  # a row for each column of classes, and a last one for “a measurement”
    is_right: np.ndarray


def choice(table, outcome):
    """None if the proposal ranks no columns, or the outcome is not among them."""
    with patch.object(proposal, "rank_targets", wraps=rank_targets) as ranking:
        proposal.propose(table)
    if not ranking.called:
        return None
    columns, rival = signs_of(*ranking.call_args.args)
    is_right = np.array([*(name in outcome.split("|") for name in columns), not outcome])
    signs = np.array(
        [[each.get(s, 0) for s in SIGNS] for each in (*columns.values(), rival)], float
    )
    return Choice(signs, is_right) if is_right.any() else None


def fit(choices):
    """A conditional logit with a ridge penalty."""
    signs, is_right = (np.concatenate(field) for field in zip(*choices, strict=True))
    table = np.repeat(np.arange(len(choices)), [len(each.signs) for each in choices])
    signs = signs @ TIES

    def objective(free):
        odds = np.exp(signs @ free)
        total, right = np.bincount(table, odds), np.bincount(table, odds * is_right)
        gradient = (odds / total[table] - odds * is_right / right[table]) @ signs
        return np.log(total / right).sum() + RIDGE * free @ free / 2, gradient + RIDGE * free

    return TIES @ minimize(objective, np.zeros(len(SIGNS)), jac=True, method="L-BFGS-B").x


def cross_validated(choices, folds=10):
    """The verdict on each table whose outcome is a class, by weights fitted without it."""
    fold_of = np.random.default_rng(0).permutation(len(choices)) % folds
    for fold in range(folds):
        weights = fit([choices[index] for index in np.flatnonzero(fold_of != fold)])
        for index in np.flatnonzero(fold_of == fold):
            signs, is_right = choices[index]
            if not is_right[-1]:
                odds = np.exp(signs @ weights)
                best = odds[:-1].argmax()
                is_sure = odds[best] / odds.sum() > proposal.SURE_CHANCE
                yield "asked" if not is_sure else "right" if is_right[best] else "silently wrong"


def choices_in(labels, tables):
    rows = labels[labels.table.isin(tables)].itertuples()
    found = (choice(tables[row.table], row.outcome) for row in rows)
    return [each for each in found if each]


if __name__ == "__main__":
    from .proposal_tables import LABELS, installed_tables

    labels = LABELS[LABELS.set == "development"]
    weights = fit(choices_in(labels, installed_tables(labels)))
    for sign, weight in zip(SIGNS, weights, strict=True):
        print(f'"{sign}": {weight:.1f},')
