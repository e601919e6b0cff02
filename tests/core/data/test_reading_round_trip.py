"""Random tables, written in random dialects, come back as they were."""

import csv
import io

import numpy as np
import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

from core.data.reading import Question, ReadOptions, read_table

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
    gap=st.sampled_from(["", "NA", "n/a"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    title=st.booleans(),
)
def test_round_trip(table, separator, decimal, grouped, gap, quoting, line_end, encoding, title):
    def written(value):
        if not isinstance(value, float):
            return value
        text = gap if np.isnan(value) else f"{value:{',' * grouped}}".removesuffix(".0")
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
