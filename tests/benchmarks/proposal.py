"""How often the proposal finds the outcome of a public teaching table, and flags a far value."""

from collections import Counter

import numpy as np
import pandas as pd

from logitlab.core import InputError, train
from logitlab.core.data.columns import is_numeric, left_out_columns
from logitlab.core.data.outliers import find_outliers
from logitlab.core.data.proposal import propose

from .harness import Result, seconds
from .proposal_tables import LABELS, installed_tables
from .proposal_weights import choices_in, cross_validated

DEVELOPMENT = LABELS[LABELS.set == "development"]


def verdict(table, outcome, counts):
    proposal = propose(table)
    if not proposal.sure:
        return "asked"
    has_counts = (proposal.settings().count_column or "") == counts
    return "right" if proposal.target in outcome.split("|") and has_counts else "silently wrong"


def share(name, count, total, **target):
    return Result(name, 100 * count / total, "%", detail=f"{count} of {total}", **target)


def targets(tables):
    labels = LABELS[LABELS.table.isin(tables)]
    for part, rows in labels[labels.outcome != ""].groupby("set"):
        found = Counter(
            verdict(tables[row.table], row.outcome, row.counts) for row in rows.itertuples()
        )
        goals = {"right": {"at_least": 80}, "asked": {}, "silently wrong": {"at_most": 5}}
        for kind, goal in goals.items():
            applies = goal if part == "held out" else {}
            yield share(f"{part}: {kind}", found[kind], len(rows), **applies)
        for kind, some in rows.groupby(np.where(rows.counts == "", "individuals", "counts")):
            found = Counter(
                verdict(tables[r.table], r.outcome, r.counts) for r in some.itertuples()
            )
            for result, count in found.most_common():
                yield share(f"{part}, tables of {kind}: {result}", count, len(some))
        ranked = [(row.outcome.split("|"), propose(tables[row.table])) for row in rows.itertuples()]
        for kind, count in {"the best guess": 1, "among the candidates": None}.items():
            hits = sum(not set(right).isdisjoint(p.candidates[:count]) for right, p in ranked)
            yield share(f"{part}: the outcome is {kind}", hits, len(rows))
    for part, rows in labels[labels.outcome == ""].groupby("set"):
        asked = sum(not propose(tables[name]).sure for name in rows.table)
        yield share(f"{part}: asked, where the outcome is a measurement", asked, len(rows))


def cross_validation(tables):
    found = Counter(cross_validated(choices_in(DEVELOPMENT, tables)))
    for kind, count in found.most_common():
        yield share(f"development, cross-validated: {kind}", count, found.total())


def solvers(tables):
    statuses = Counter()
    for row in DEVELOPMENT[
        (DEVELOPMENT.outcome != "") & DEVELOPMENT.table.isin(tables)
    ].itertuples():
        table = tables[row.table]
        try:
            statuses[train(table, propose(table, row.outcome.split("|")[0]).settings()).status] += 1
        except InputError:
            continue
    has_optimum = statuses.total() - statuses["separated"]
    yield share("Runs that reach their optimum", statuses["converged"], has_optimum, at_least=100)


def outliers(tables):
    flagged, columns = [], 0
    for table in tables.values():
        left_out = left_out_columns(table)
        numbers = [name for name in table if name not in left_out and is_numeric(table[name])]
        flagged.append(len({outlier.column for outlier in find_outliers(table, numbers)}))
        columns += len(numbers)
    yield share("Tables with a far value", np.count_nonzero(flagged), len(tables))
    yield share("Number columns with a far value", sum(flagged), columns)
    large = pd.DataFrame(np.random.default_rng(0).normal(size=(1_000_000, 20))).rename(columns=str)
    yield Result("Far values in 1,000,000 × 20", 1000 * seconds(lambda: find_outliers(large)), "ms")


def measure():
    tables = installed_tables(DEVELOPMENT)
    yield from targets(tables | installed_tables(LABELS[LABELS.set == "held out"]))
    for topic in (cross_validation, solvers, outliers):
        yield from topic(tables)
