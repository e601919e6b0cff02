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
GOALS = {"right": {"at_least": 80}, "asked": {}, "silently wrong": {"at_most": 4.9}}


def verdict(proposal, label):
    if not proposal.sure:
        return "asked"
    has_counts = (proposal.settings().count_column or "") in label.counts.split("|")
    is_right = proposal.target in label.outcome.split("|") and has_counts
    return "right" if is_right else "silently wrong"


def share(name, count, total, **target):
    return Result(name, 100 * count / total, "%", detail=f"{count} of {total}", **target)


def targets(tables):
    labels = LABELS[LABELS.table.isin(tables)]
    classes = labels[labels.outcome != ""]
    kinds = np.where(classes.counts == "", "individuals", "counts")
    for (part, kind), rows in classes.groupby(["set", kinds]):
        proposals = [(row, propose(tables[row.table])) for row in rows.itertuples()]
        found = Counter(verdict(proposal, row) for row, proposal in proposals)
        for result, goal in GOALS.items():
            applies = goal if (part, kind) == ("held out", "individuals") else {}
            yield share(f"{part}, {kind}: {result}", found[result], len(rows), **applies)
        for place, count in {"the best guess": 1, "among the candidates": None}.items():
            hits = sum(
                not set(row.outcome.split("|")).isdisjoint(proposal.candidates[:count])
                for row, proposal in proposals
            )
            yield share(f"{part}, {kind}: the outcome is {place}", hits, len(rows))
    for part, rows in labels[labels.outcome == ""].groupby("set"):
        asked = sum(not propose(tables[name]).sure for name in rows.table)
        yield share(f"{part}: asked, where the outcome is a measurement", asked, len(rows))


def cross_validation(tables):
    found = Counter(cross_validated(choices_in(DEVELOPMENT[DEVELOPMENT.counts == ""], tables)))
    for kind, count in found.most_common():
        yield share(f"development, individuals, cross-validated: {kind}", count, found.total())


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
