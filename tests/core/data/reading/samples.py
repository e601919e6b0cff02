"""A clean table, and two ways to read its text."""

import numpy as np
import pandas as pd
import pytest

from logitlab.core.data.reading import Question, ReadOptions, read_table
from logitlab.core.data.reading.options import read_options, write_options

RNG = np.random.default_rng(0)
TABLE = pd.DataFrame(
    {
        "group": np.repeat(list("abc"), 20),
        "age": RNG.integers(20, 70, 60),
        "mass": RNG.normal(70, 9, 60).round(1),
        "y": RNG.integers(0, 2, 60),
    }
)
CLEAN = TABLE.to_csv(index=False)
HEADER, BODY = CLEAN.split("\n", 1)


def read(text, options=None):
    return read_table(text.encode(), options)


def answers(text, match):
    """The table that each answer gives, after a trip through a link."""
    with pytest.raises(Question, match=match) as asked:
        read(text)
    chosen = (asked.value.answer(ReadOptions(), choice) for choice in asked.value.choices)
    return [read(text, read_options(write_options(options))) for options in chosen]
