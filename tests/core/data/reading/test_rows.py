"""Which rows are data: files that could lose one, and the sound files that they resemble."""

import io

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from logitlab.core.data.reading import Question, ReadOptions, read_file, read_table
from logitlab.core.errors import InputError
from tests.core.data.reading.samples import BODY, CLEAN, HEADER, RNG, TABLE, answers, read


def summary(label, rows=TABLE, how="sum"):
    return f"{label},{','.join(f'{v:.2f}' for v in rows.iloc[:, 1:].agg(how))}\n"


def grouped(label, how="sum", above=False):
    parts = [
        [rows.to_csv(index=False, header=False), summary(label.format(name), rows, how)]
        for name, rows in TABLE.groupby("group")
    ]
    return HEADER + "\n" + "".join("".join(part[::-1] if above else part) for part in parts)


BEYOND_DOUBT = {
    "subtotals": grouped("Subtotal"),
    "subtotals above": grouped("Total {}", above=True),
    "named subtotals": grouped("{} Total") + summary("Grand Total"),
    "total above": f"{HEADER}\n{summary('Total')}{BODY}",
    "german total": CLEAN + summary("Gesamtergebnis"),
    "total and footnote": CLEAN + summary("Total") + "\nSource: our survey\n",
    "units": f"{HEADER}\n,years,kg,yes/no\n{BODY}",
    "comments with commas": "# one, two, three, four\n# more\n" + CLEAN,
}


DOUBTFUL = {
    "group means": grouped("{} Average", "mean"),
    "stale total": CLEAN + summary("Total", TABLE[:50]),
    "mean": CLEAN + "Average,{:.0f},{:.1f},{:.2f}\n".format(*TABLE.iloc[:, 1:].mean()),
    "statistics": CLEAN + summary("Mean", how="mean") + summary("SD", how="std"),
    "summary": CLEAN + "\nSummary\nclass,share\n0,1\n",
    "summary without a title": CLEAN + "\nclass,share\n0,0.4\n1,0.6\n",
    "footnote with a comma": CLEAN + "Source: ONS, 2020\n",
    "words in the first row": f"{HEADER}\nAnn,absent,refused,absent\n{BODY}",
}


@pytest.mark.parametrize("way", BEYOND_DOUBT)
def test_what_is_not_data_is_skipped_and_listed(way):
    lines = BEYOND_DOUBT[way].splitlines()
    reading = read_file(BEYOND_DOUBT[way].encode())
    assert_frame_equal(reading.table, TABLE, check_dtype=False)
    others = [n for n, line in enumerate(lines, 1) if line and line not in CLEAN.splitlines()]
    assert [row.number for row in reading.skipped] == others
    assert reading.skipped[0].text in reading.notes[0]
    kept = read(BEYOND_DOUBT[way], ReadOptions(keep_rows=True))
    assert len(kept) == len(lines) - reading.options.header_row


@pytest.mark.parametrize("way", DOUBTFUL)
def test_a_row_that_may_be_data_is_a_question(way):
    skipped, kept = answers(DOUBTFUL[way], "and not data")
    assert_frame_equal(skipped, TABLE, check_dtype=False)
    assert len(kept) == len([line for line in DOUBTFUL[way].splitlines() if line]) - 1


def test_whole_lines_in_quotes():
    assert_frame_equal(read("".join(f'"{line}"\r\n' for line in CLEAN.split())), TABLE)


@pytest.mark.parametrize(
    "last", ["P4,", "Mary Ann Smith,", "*Cy Smith,", "Max,", "Total,", "Average,41"]
)
def test_a_last_row_with_a_missing_value_or_an_odd_name_is_data(last):
    assert len(read(f"patient,age\nP1,25\nP2,40\nP3,61\n{last}\n")) == 4


def test_a_sparse_first_row_is_data_where_there_is_no_header():
    assert len(read("P0,,,\n" + BODY)) == 61


def test_an_empty_row_among_labels_starts_no_new_table():
    table, _ = answers(",town\nAl,Rome\n\nBo,Oslo\nCy,Bern\nDi,Graz\n", "Which row names")
    assert table.iloc[:, 0].tolist() == ["Al", "Bo", "Cy", "Di"]


def test_data_above_a_possible_header_is_a_question():
    text = "Made by,Lab\nRows,8\n\nname,x\n" + "a,1\nb,2\n" * 4
    with pytest.raises(Question, match="Which row names") as asked:
        read(text)
    assert asked.value.choices == {1: "Row 1: “Made by, Lab”", 4: "Row 4: “name, x”"}
    assert len(read(text, asked.value.answer(ReadOptions(), 4))) == 8


def test_a_title_in_two_cells_is_not_the_header():
    rows = [["Exam results", "May 2024"], ["hours", "passed"], *[[4.7, "no"], [9.5, "yes"]] * 5]
    file = io.BytesIO()
    pd.DataFrame(rows).to_excel(file, header=False, index=False)
    reading = read_file(file.getvalue())
    assert (list(reading.table), len(reading.table)) == (["hours", "passed"], 10)
    assert reading.skipped == ((1, "Exam results, May 2024", "above the table"),)


@pytest.mark.parametrize("body", ["Bus,No\nBike,Yes\n", "1,0\n2,1\n"])
def test_the_three_header_rows_of_qualtrics(body):
    ids = '"{""ImportId"":""QID1""}","{""ImportId"":""QID2""}"'
    table = read(f"Q1,Q2\nHow do you travel?,Did you enrol?\n{ids}\n{body * 4}")
    assert_frame_equal(table, read(f"Q1,Q2\n{body * 4}"))


def test_a_grade_called_average_is_no_subtotal_of_small_numbers():
    for seed in range(40):
        rng = np.random.default_rng(seed)
        sleep = rng.choice(["Poor", "Average", "Good"], 120)
        table = pd.DataFrame({"age": rng.integers(15, 18, 120), "sleep": sleep})
        table["age"] = table["age"].mask(rng.random(120) < 0.03)
        assert read(table.to_csv(index=False))["sleep"].tolist() == sleep.tolist()


@pytest.mark.parametrize("text", ["age\n25\n40\n\n61\n70\n", "age,z\n25,1\n40,2\n,\n61,3\n70,4\n"])
def test_a_file_to_score_keeps_its_empty_rows(text):
    ages = read(text, ReadOptions(keep_rows=True))["age"]
    np.testing.assert_array_equal(ages, [25, 40, np.nan, 61, 70])


def test_a_sum_with_no_label_under_number_columns():
    numbers = TABLE.iloc[:, 1:]
    assert_frame_equal(
        read(numbers.to_csv(index=False) + summary("")[1:]), numbers, check_dtype=False
    )


@pytest.mark.parametrize("label", ["Total", "Average", "Total knee"])
@pytest.mark.parametrize("rows", [[59], [0], [30], range(1, 60, 3)])
def test_a_label_alone_makes_no_total(label, rows):
    table = TABLE.copy()
    table.loc[list(rows), "group"] = label
    assert_frame_equal(read(table.to_csv(index=False)), table)
    assert len(read(table.to_csv(index=False) + summary("Total"))) == 60


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('item,x,y\na,1,0\n"big,2,1\nb,3,0\nc,4,1\n12",5,0\nd,6,1\n', "mark in row 3"),
        ('g,x,y\na,1,0\n",2,1\n",3,0\nb,4,1\nb,5,0\n', "mark in row 3"),
        ('x,g\n1,a\n2,"\n3,"\n4,b\n', "mark in row 3"),
        ("age  wt   y\n30   70   0\n40        1\n50   80   0\n60   85   1\n", "cells in row 3"),
        (CLEAN + "\ngroup,mass,age,y\na,70.5,30,1\n", "second table .* row 63"),
    ],
)
def test_rows_that_would_be_lost_or_shifted_are_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


@pytest.mark.parametrize("cell", ["12 High St, Flat 2\nLeeds", "Dear Al,\nthanks", "Hi\nBye, Al"])
@pytest.mark.parametrize("order", [["note", "y"], ["y", "note"]])
def test_a_cell_may_hold_lines_of_text(cell, order):
    table = pd.DataFrame({"note": ["a", cell, "b", "a"], "y": [0, 1, 1, 0]})[order]
    assert_frame_equal(read(table.to_csv(index=False)), table)


def test_wavelengths_may_be_names():
    table = pd.DataFrame(RNG.random((9, 3)).round(2), columns=["400", "450", "500"]).assign(y="no")
    named, unnamed = answers(table.to_csv(index=False), "Which row names")
    assert_frame_equal(named, table)
    assert len(unnamed) == 10


def test_hundreds_of_subtotals_are_told_from_hundreds_of_labels():
    tables = answers("g,x,y\n" + "a,1.5,0\nb,2,1\nSubtotal,3.5,1\n" * 300, "295 more may be")
    assert [len(table) for table in tables] == [600, 900]
    assert len(read("g,x,y\n" + "a,1.5,0\nb,2,1\nTotal,2.5,1\n" * 300)) == 900


def test_joined_files_with_their_columns_in_another_order_are_refused():
    with pytest.raises(InputError, match="row 5, with its columns in another order"):
        read_table(b"x,z,y\n1,50,0\n2,60,1\n3,70,0\nz,x,y\n80,4,1\n90,5,0\n70,6,1\n")


@pytest.mark.parametrize(
    "header",
    ["id,2020", "x,x", "id,x,", "id,2020-01-31", "id,,,y", ",a,,b", "a,a,b,b", "id,x\n", "a,b,,,"],
)
@pytest.mark.parametrize("cells", ["5,1,7,0", "red,no,red,no"])
def test_an_odd_header_above_a_row_of_words_is_no_title(header, cells):
    rows = ["Ann,absent,late,ill,away", *(f"{name},{cells}" for name in ("Bo", "Cy", "Di", "Ed"))]
    rows = [",".join(row.split(",")[: header.count(",") + 1]) for row in rows]
    text = "\n".join([header, *rows])
    try:
        table = read(text)
    except Question:
        table = read(text, ReadOptions(header_row=1, skip_doubtful_rows=False))
    assert table.iloc[:, 0].tolist() == ["Ann", "Bo", "Cy", "Di", "Ed"]


@pytest.mark.parametrize(
    "above", ["Who,Who,Trial,Trial\n", "Who,,Trial,\n", "Study,2024,wave,two\n", "A,B,C,D\n\n"]
)
def test_a_row_above_the_names_that_may_be_the_header_is_a_question(above):
    with pytest.raises(Question, match="Which row names") as asked:
        read(above + CLEAN)
    options = asked.value.answer(ReadOptions(), max(asked.value.choices))
    assert_frame_equal(read(above + CLEAN, options), TABLE)


@pytest.mark.parametrize("title", ["", "Second wave\n"])
def test_a_second_table_is_a_question(title):
    first, _ = answers(f"{CLEAN}\n{title}town,n,mean,ill\n" + "Rome,1,2,0\n" * 30, "second table")
    assert_frame_equal(first, TABLE)


@pytest.mark.parametrize("rows", ["P1,25,a\nP2,40,b\nP3,61,a\n", "Al,no,a\nBo,yes,b\nCy,no,a\n"])
def test_a_short_table_above_a_narrower_one_is_no_title(rows):
    text = f"name,x,ward\n{rows}\ntown,n\nRome,4\nOslo,5\n"
    first, _ = answers(text, "second table")
    assert_frame_equal(first, read(f"name,x,ward\n{rows}"))
