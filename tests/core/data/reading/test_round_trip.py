"""Random tables, written in random dialects, come back as they were."""

import csv
import io

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

from logitlab.core.data.reading import Question, ReadOptions, read_table

NAMES = ["age", "Größe", "mass (kg)", "a, b", "x1", "y", "it's", "rate; net", "年齢"]
LABELS = ["red", "dark blue", "a, b", 'the "best"', "café", "x;y", "None", "o'clock", "да"]


@st.composite
def tables(draw):
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    rows = draw(st.sampled_from([6, 15, 40, 700]))
    names = draw(st.lists(st.sampled_from(NAMES), min_size=2, max_size=6, unique=True))
    columns = {names[0]: rng.integers(0, 2, rows)}
    for name in names[1:]:
        if draw(st.booleans()):
            values = rng.normal(size=rows) * 10 ** draw(st.integers(0, 6))
            columns[name] = values.round(draw(st.integers(0, 4)))
            columns[name][rng.integers(rows, size=draw(st.integers(0, 2)))] = np.nan
        else:
            columns[name] = rng.choice(rng.choice(LABELS, 3), rows)
    return pd.DataFrame(columns)[draw(st.permutations(names))]


@settings(derandomize=True, deadline=None, max_examples=150, database=None)
@given(
    table=tables(),
    separator=st.sampled_from(",;\t|"),
    decimal=st.sampled_from(".,"),
    grouped=st.booleans(),
    missing=st.sampled_from(["", "NA", "n/a"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    title=st.booleans(),
)
def test_round_trip(
    table, separator, decimal, grouped, missing, quoting, line_end, encoding, title
):
    def written(value):
        if not isinstance(value, float):
            return value
        text = missing if np.isnan(value) else f"{value:{',' * grouped}}".removesuffix(".0")
        return text.translate(str.maketrans(".,", ",.")) if decimal == "," else text

    file = io.StringIO()
    writer = csv.writer(file, delimiter=separator, quoting=quoting, lineterminator=line_end)
    writer.writerows([["Results of the survey"], []] * title + [list(table)])
    writer.writerows(map(written, row) for row in table.itertuples(index=False))
    data = file.getvalue().encode(encoding)
    try:
        read = read_table(data)
    except Question as question:
        answer = {"decimal": decimal, "separator": separator}[question.option]
        read = read_table(data, question.answer(ReadOptions(), answer))
    assert_frame_equal(read, table, check_dtype=False, check_exact=True)


def ordinary_table(rng):
    """Labels that resemble totals or missing values, small whole numbers, and gaps anywhere."""
    rows = rng.choice([4, 8, 15, 40, 130])
    labels = ["Average", "Total", "None", "Unknown", "Poor", "Good", "Mean", "Max", "Total knee"]
    columns = {"patient": [f"P{row}" for row in range(rows)]} if rng.random() < 0.5 else {}
    for name in rng.permutation(["age", "sleep", "score", "ward", "y"])[: rng.integers(2, 6)]:
        low = rng.choice([0, 1, 15])
        numbers = np.arange(low, low + rng.integers(2, 6)).astype(str)
        columns[name] = rng.choice(numbers if rng.random() < 0.6 else rng.choice(labels, 3), rows)
    table = pd.DataFrame(columns)
    table = table.mask(rng.random(table.shape) < rng.choice([0, 0.05, 0.25]))
    return table.dropna(how="all")


@pytest.mark.parametrize("seed", range(3))
def test_rows_in_equal_rows_out(seed):
    rng, questions = np.random.default_rng(seed), 0
    for _ in range(50):
        table = ordinary_table(rng)
        data = table.to_csv(index=False).encode()
        try:
            read = read_table(data)
        except Question as question:
            questions += 1
            read = read_table(data, question.answer(ReadOptions(), list(question.choices)[-1]))
        assert (list(read), len(read)) == (list(table), len(table)), data
    assert questions <= 1
