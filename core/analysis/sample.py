"""The rows that charts draw: all of a small table, a fixed sample of a large one."""

from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..data.columns import sample_rows
from ..data.design import Design

MAX_POINTS = 600


class Sample(NamedTuple):
    features: Floats
    labels: Ints
    rows: Ints  # places in the table
    is_test: Bools
    total: int  # how many rows there are in all


def drawn_rows(design: Design, most: int = MAX_POINTS) -> Sample:
    """Training rows first."""
    parts = (design.train, design.test)
    total = sum(len(part.rows) for part in parts)
    picks = [sample_rows(len(part.rows), round(most * len(part.rows) / total)) for part in parts]
    features, labels, rows = (
        np.concatenate([values[pick] for values, pick in zip(field, picks, strict=True)])
        for field in zip(*parts, strict=True)
    )
    return Sample(features, labels, rows, np.arange(len(rows)) >= len(picks[0]), total)


def training_rows(design: Design, indices: Ints) -> Sample:
    features, labels, rows = design.train
    is_test = np.zeros(len(indices), dtype=bool)
    return Sample(features[indices], labels[indices], rows[indices], is_test, len(indices))


def jitter(rows: Ints, axis: int = 0) -> Floats:
    """From −1 to 1, evenly scattered, and always the same for a row of the table."""
    return 2 * (rows * (0.7548776662466927, 0.5698402909980532)[axis] % 1) - 1
