"""What cells mean: missing words, codes and numbers that could change without a word."""

import io

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from logitlab.core import Settings, train
from logitlab.core.data.reading import ReadOptions, read_cells, read_file, read_table
from logitlab.core.data.reading.alike import options_like
from logitlab.core.data.reading.options import read_options, write_options
from tests.core.data.reading.samples import TABLE, answers, read


def with_column(cells):
    return "x\ty\n" + "".join(f"{cell}\t{row % 2}\n" for row, cell in enumerate(cells))


@pytest.mark.parametrize("classes", [(0, 1), ("no", "yes")])
def test_the_missing_codes_of_stata(classes):
    column = read(with_column([*classes * 20, *[".a", ".b"] * 3]))["x"]
    assert (set(column.dropna()), column.count()) == (set(classes), 40)


def test_a_chosen_code_is_missing_besides_the_usual_words():
    options = read_options(write_options(ReadOptions(missing=("999",))))
    reading = read_file(b"age,score,sex\n999,1.5,m\n30,NA,f\n40,2.5,NA\n50,1,m\n", options)
    assert reading.missing == {"age": {"999": 1}, "score": {"NA": 1}, "sex": {"NA": 1}}


@pytest.mark.parametrize(
    "options",
    [
        ReadOptions(missing=("999",), keep_default_missing=False),
        ReadOptions(missing=("999",), column_missing={"region": ()}),
        read_options('{"missing":["999"]}'),
    ],
)
def test_na_can_be_a_label(options):
    assert read_options(write_options(options)) == options
    reading = read_file(b"age,region\n999,NA\n30,Asia\n40,NA\n", options)
    assert reading.missing == {"age": {"999": 1}}


def test_numbers_that_a_word_turns_into_labels_get_a_note():
    table = read(with_column([1, "NA", 3]), ReadOptions(column_missing={"x": ["999"]}))
    assert "“x” is read as labels, because “NA”" in table.attrs["notes"][0]


def test_day_numbers_get_a_note_and_round_amounts_do_not():
    [note] = read(with_column(range(45_000, 45_100, 7))).attrs["notes"]
    assert "45000 would be 2023-03-15" in note
    assert not read(with_column(range(40_000, 46_000, 500))).attrs


def test_cells_come_back_as_typed():
    rows = [["", "", ""], ["00101", "5%", " a"], ["1005B", "NA", "A."], ["7", "6%", ""]]
    data = "\n".join(map(",".join, [["id", "rate", "rate"], *rows])).encode()
    options = ReadOptions(keep_rows=True)
    cells, table = read_cells(data, options), read_table(data, options)
    assert cells.to_numpy().tolist() == rows
    assert (list(cells), len(cells)) == (list(table), len(table))


def test_another_column_does_not_outvote_the_separator():
    point, comma = answers("dose;ver;y\n3,647;1.1;0\n2,118;1.2;1\n", "“dose”, row 2")
    assert (point["dose"].tolist(), comma["dose"].tolist()) == ([3647, 2118], [3.647, 2.118])
    assert "thousands mark" in read("x;z\n1.234;0,5\n2.000;1\n").attrs["notes"][0]


def test_none_is_a_label_where_it_is_common():
    table = TABLE.assign(group=["None", "Light"] * 30, age=["None", *TABLE["age"][1:]])
    assert read_file(table.to_csv(index=False).encode()).missing == {"age": {"None": 1}}


def test_none_that_may_be_zero_is_a_question():
    labels, numbers = answers(with_column(["none", 1, 2, 3] * 10), "“none” from row 2")
    assert (labels["x"].count(), numbers["x"].count()) == (40, 30)
    assert read(with_column(["None", 0, 1, 2] * 10))["x"].count() == 30


def test_a_recurring_limit_is_a_question():
    [table] = answers(with_column([*range(65, 95), *["<65"] * 5]), "“<65” from row 32")
    assert table["x"].count() == 30


def test_mixed_currencies_are_a_question():
    [table] = answers(with_column(["$25", "¥3000", "$45"]), r"\$ in row 2 and ¥ in row 3")
    assert table["x"].tolist() == ["$25", "¥3000", "$45"]


@pytest.mark.parametrize("repeats", [1, 400])
@pytest.mark.parametrize(
    ("cells", "values"),
    [
        ([" $5.00 ", " $-   ", " -   $"], [5, 0, 0]),
        ([f"{n} kg" for n in range(50)] + ["150 lb"], [*range(50), np.nan]),
        (["0.5%", "1", "0.7%", "0.4"], [0.5, 1, 0.7, 0.4]),
        (["25%", "0.3", "50%"], [0.25, 0.3, 0.5]),
        (["AA", "Aa", "aa"], None),
        (["B", "b", "K", "B", "b"], None),
        (["M", "M", "M", "m", "m", "F"], list("MMMMMF")),
        (["01234", "1234", "00501"], None),
        (["101", "2E3", "102"], None),
        (["1.5", "2E3"], [1.5, 2000]),
        (["15", "2e3", "2E+03"], [15, 2000, 2000]),
        (["01234", "2345"], [1234, 2345]),
        (["9007199254740993", "9007199254740992"], None),
    ],
)
def test_cells_keep_their_meaning(cells, values, repeats):
    found = read(with_column(cells * repeats))["x"]
    np.testing.assert_array_equal(found.tolist(), (values or cells) * repeats)


def test_large_stored_integers_stay_distinct():
    table = pd.DataFrame({"id": [2**60, 2**60 + 1], "y": [0, 1]})
    assert_frame_equal(read_table(table.to_parquet()), table, check_exact=True)


def test_case_is_kept_in_a_second_file_too():
    run = train(TABLE.assign(group=["AA", "Aa", "aa"] * 20), Settings(target="y"))
    options = options_like(run.design.encoder, ReadOptions())
    assert read("group,age\nAA,30\naa,40\n", options)["group"].tolist() == ["AA", "aa"]


def test_merged_cells_are_filled():
    table, file = TABLE.sort_values(["group", "age"], ignore_index=True), io.BytesIO()
    table.set_index(["group", "age"]).to_excel(file, startrow=2, startcol=1)
    assert_frame_equal(read_table(file.getvalue()), table)
