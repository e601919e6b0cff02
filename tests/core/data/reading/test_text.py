"""Delimited text, saved in the ways that people save it."""

import io
import json
from dataclasses import asdict

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from logitlab.core.data.reading import Question, ReadOptions, read_file, read_table
from logitlab.core.data.reading.options import NO_HEADER
from logitlab.core.errors import InputError

CLEAN = "dose,weight,group,y\n0.125,70,a,0\n1.25,82,b,1\n-2.5,65,a,1\n4,90,b,0\n5.5,77,a,1\n"
TABLE = pd.DataFrame(
    {
        "dose": [0.125, 1.25, -2.5, 4, 5.5],
        "weight": [70, 82, 65, 90, 77],
        "group": list("ababa"),
        "y": [0, 1, 1, 0, 1],
    }
)
HEADER, BODY = CLEAN.split("\n", 1)


def read(text, **options):
    return read_file(text.encode(), ReadOptions(**options))


def with_column(cells, separator="\t"):
    return f"x{separator}y\n" + "".join(f"{c}{separator}{i % 2}\n" for i, c in enumerate(cells))


WAYS = {
    "clean": CLEAN,
    "windows line ends": CLEAN.replace("\n", "\r\n"),
    "old mac line ends": CLEAN.replace("\n", "\r"),
    "doubled line ends": CLEAN.replace("\n", "\r\r\n"),
    "no last line end": CLEAN.strip(),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "spaces": CLEAN.replace(",", " "),
    "aligned": "".join("".join(f"{c:>9}" for c in r.split(",")) + "\n" for r in CLEAN.split()),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "pasted decimal commas": CLEAN.replace(",", "\t").replace(".", ","),
    "padded": CLEAN.replace(",", " ,  "),
    "quoted": "".join('"' + row.replace(",", '","') + '"\n' for row in CLEAN.split()),
    "padded and quoted": CLEAN.replace(",a,", ', "a", ').replace(",b,", ', "b", '),
    "separator line": "sep=;\n" + CLEAN.replace(",", ";"),
    "title": "Trial of doses, spring\n\n" + CLEAN,
    "title from a spreadsheet": "Trial,,,\n,,,\n" + CLEAN,
    "export details": "Exported by,Lab\nRows,5\n\n" + CLEAN,
    "comments": "# made by a script\n# version 2\n" + CLEAN,
    "numpy header": "# " + CLEAN,
    "units": f"{HEADER}\nmg,kg,,\n{BODY}",
    "empty rows": "\n" + CLEAN.replace("\n4,", "\n\n,,,\n   \n4,") + "\n,,,\n",
    "empty columns": "".join(f",{row},,\n" for row in CLEAN.split()),
    "separator after data rows": HEADER + "\n" + BODY.replace("\n", ",\n"),
    "separator after header": HEADER + ",\n" + BODY,
    "total": CLEAN + "8.375,384,Total,3\n",
    "total without a label": CLEAN + "8.375,384,,3\n",
    "title with many commas": "Doses, weights, groups, outcomes, and more\n" + CLEAN,
    "dashes for units": f"{HEADER}\n-,-,,-\n{BODY}",
    "footnote": CLEAN + "\nSource: our own trial\n",
    "code fence": f"```csv\n{CLEAN}```\n",
    "joined files": CLEAN.replace("\n4,", f"\n{HEADER}\n4,"),
    "markdown": "".join(
        "| " + row.replace(",", " | ") + " |\n"
        for row in [HEADER, "---,---,---,---", *BODY.split()]
    ),
    "case and spaces": CLEAN.replace("65,a", "65, A "),
}


@pytest.mark.parametrize("way", WAYS)
def test_every_way_of_saving_gives_the_clean_table(way):
    reading = read(WAYS[way])
    assert_frame_equal(reading.table, TABLE)
    assert_frame_equal(read_file(WAYS[way].encode(), reading.options).table, TABLE)


@pytest.mark.parametrize(
    ("encoding", "name", "labels"),
    [
        ("utf-8", "größe", ["男", "👩"]),
        ("utf-8-sig", "âge", ["oui", "non"]),
        ("utf-16", "größe", ["да", "нет"]),
        ("utf-16-le", "größe", ["ja", "nein"]),
        ("cp1252", "Größe", ["männlich", "weiblich"]),
        ("cp1252", "durée", ["réussi", "échoué"]),
        ("cp1252", "price in £", ["yes", "no"]),
        ("cp1250", "długość", ["mężczyzna", "kobieta"]),
        ("cp1251", "возраст", ["да", "нет"]),
        ("cp932", "年齢", ["合格", "不合格"]),
    ],
)
def test_encodings(encoding, name, labels):
    text = f"{name};y\n" + "".join(f"{i};{labels[i % 2]}\n" for i in range(50))
    table = read_table(text.encode(encoding))
    assert list(table) == [name, "y"]
    assert table["y"].tolist() == labels * 25


def test_an_accent_far_down_a_file_decides_its_encoding():
    text = "x,town\n" + "1,Bern\n" * 50_000 + "2,Zürich\n"
    assert read_table(text.encode("cp1252"))["town"].iloc[-1] == "Zürich"


def test_a_wrong_encoding_is_asked_about():
    with pytest.raises(Question) as asked:
        read_file("é,y\n1,0\n2,1\n".encode("cp1252"), ReadOptions(encoding="utf-8"))
    assert asked.value.option == "encoding"


def test_decimal_commas():
    reading = read("dose;y\n0,125;0\n1,250;1\n2,5;1\n")
    assert reading.table["dose"].tolist() == [0.125, 1.25, 2.5]
    assert (reading.options.separator, reading.options.decimal) == (";", ",")


# Long columns take a quicker route than short ones.
@pytest.mark.parametrize("repeats", [1, 400])
@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1,234.5", "12,000", "7"], [1234.5, 12000, 7]),
        (["1.234,5", "12.000", "7"], [1234.5, 12000, 7]),
        (["1.234.567", "12.000", "7"], [1234567, 12000, 7]),
        (["1\xa0234,5", "12\u202f000", "1'000"], [1234.5, 12000, 1000]),
        (["1\xa0234,5", "12\u202f000,25"], [1234.5, 12000.25]),
        (["1 234,567", "7"], [1234.567, 7]),
        (["1,234E+05", "2,5"], [123400, 2.5]),
        (["1,23,456", "12,000"], [123456, 12000]),
        (["$1,200.50", "-$3", "($4.25)", "$ 5"], [1200.5, -3, -4.25, 5]),
        (["3,50 €", "4 EUR"], [3.5, 4]),
        (["12.5%", "50 %"], [0.125, 0.5]),
        (["70 kg", "82.5kg", "65"], [70, 82.5, 65]),
        (["12%", "15"], [12, 15]),
        (["−2", "3-", "+4", "１２", "1e-3", ".5"], [-2, -3, 4, 12, 0.001, 0.5]),
        (["1.5", "2,5"], [1.5, 2.5]),
        (["1,5", "NA", "", "-", "2,25"], [1.5, np.nan, np.nan, np.nan, 2.25]),
        (["1.5", "NA", "3.", "nan"], [1.5, np.nan, 3, np.nan]),
    ],
)
def test_numbers_as_people_write_them(cells, values, repeats):
    np.testing.assert_array_equal(read(with_column(cells * repeats)).table["x"], values * repeats)


@pytest.mark.parametrize(("mark", "other"), [".,", ",."])
def test_three_digits_after_a_mark_are_a_question(mark, other):
    data = with_column([f"1{mark}234", f"12{mark}500"], ";").encode()
    with pytest.raises(Question, match=f"“x”, row 2, 1{mark}234") as asked:
        read_file(data)
    question = asked.value
    assert (question.option, set(question.choices)) == ("decimal", {".", ","})
    assert read_table(data, question.answer(ReadOptions(), mark))["x"].tolist() == [1.234, 12.5]
    assert read_table(data, question.answer(ReadOptions(), other))["x"].tolist() == [1234, 12500]


def test_the_rest_of_the_file_settles_the_mark():
    assert read("x;z\n1.234;0,5\n2.000;1\n").table["x"].tolist() == [1234, 2000]
    assert read("x,y\n1.234,0\n2.000,1\n").table["x"].tolist() == [1.234, 2]
    assert read('x,y\n"1,234",0\n950,1\n').table["x"].tolist() == [1234, 950]


def test_one_thousands_point_among_many_integers_is_not_missed():
    reading = read("x;z\n" + "12;0,5\n" * 5000 + "1.200;1\n")
    assert reading.table["x"].iloc[-1] == 1200


def test_labels_that_look_missing():
    reading = read("smoking,region,y\nNone,NA,0\nLight,EU,0\nNone,EU,1\nHeavy,NA,1\n")
    assert len(reading.table.dropna()) == 4
    assert reading.missing == {}


def test_na_is_missing_among_labels_when_it_is_among_numbers_and_that_can_be_changed():
    text = "mass,sex,y\n3750,male,0\nNA,NA,0\n3800,female,1\n3250,NA,1\n"
    assert read(text).missing == {"mass": {"NA": 1}, "sex": {"NA": 2}}
    changed = read(text, column_missing={"sex": []})
    assert changed.table["sex"].tolist() == ["male", "NA", "female", "NA"]


def test_a_number_can_be_chosen_to_mean_missing():
    reading = read(with_column([3, -999, 5]), missing=["-999"])
    assert reading.missing == {"x": {"-999": 1}}
    assert reading.table["x"].isna().tolist() == [False, True, False]


@pytest.mark.parametrize("late", ["NA", "", "2.5", "1,500.0", "inf"])
def test_a_late_surprise_in_a_plain_column_loses_no_row(late):
    reading = read("x;z\n" + "3;0.5\n" * 500 + f"{late};0.5\n4;1.5\n", infinite_is_missing=True)
    expected = {"2.5": 2.5, "1,500.0": 1500}.get(late, np.nan)
    np.testing.assert_array_equal(reading.table["x"], [3] * 500 + [expected, 4])
    assert reading.missing == ({"x": {late: 1}} if np.isnan(expected) else {})


@pytest.mark.parametrize("rows", [8, 5000])
@pytest.mark.parametrize("word", ["oops", "about 7", "10²"])
def test_a_stray_word_is_reported_with_its_row_in_the_file(rows, word):
    reading = read("Title\n\nx,y\n1.5,0\n\nshort\n" + f"{word},1\n" + "2.5,0\n3,1\n" * rows)
    assert reading.table["x"].dtype == float
    assert f"“{word}” in row 7" in reading.notes[-1]


def test_a_scale_with_an_open_end_is_labels_unless_told_otherwise():
    text = with_column(["0", "1", "2", "3+"] * 10)
    assert set(read(text).table["x"]) == {"0", "1", "2", "3+"}
    assert read(text, number_columns=["x"]).missing == {"x": {"3+": 10}}


def test_a_column_can_be_kept_as_typed():
    assert read(with_column(["007", "010"]), text_columns=["x"]).table["x"].tolist() == [
        "007",
        "010",
    ]


@pytest.mark.parametrize("text", [BODY, "Title\n\n" + BODY, BODY.replace(",", ",   ")])
def test_no_header(text):
    reading = read(text)
    assert reading.options.header_row == NO_HEADER
    assert_frame_equal(reading.table, TABLE.set_axis([f"column {n}" for n in "1234"], axis=1))


@pytest.mark.parametrize(
    ("text", "names", "rows"),
    [
        (",x,x,x (2)\n0,1,2,3\n1,4,5,6\n", ["unnamed 1", "x", "x (3)", "x (2)"], 2),
        ('"x" "y"\n"1" 2.5 0\n"2" 3.5 1\n', ["unnamed 1", "x", "y"], 2),
        ("land,2019,2020,y\na,5,6,0\nb,7,8,1\na,9,1,1\n", ["land", "2019", "2020", "y"], 3),
        ("0,1,2\n5.5,6,0\n7.5,8,1\n", ["0", "1", "2"], 2),
        ("sky,play\nsun,no\nrain,yes\nsun,yes\n", ["sky", "play"], 3),
        ("sun,no\nrain,yes\nsun,yes\nrain,no\n", ["column 1", "column 2"], 4),
        ("name,x,y\nAnn,2,1\nBob,3,0\nMax,5,1\n", ["name", "x", "y"], 3),
        ("x,y\nNA,NA\n1,0\n2,1\n3,1\n", ["x", "y"], 4),
        ("?,5,0\n1,6,1\n2,7,1\n", ["column 1", "column 2", "column 3"], 3),
        ('"mass\n(g)",y\n1,0\n2,1\n', ["mass (g)", "y"], 2),
        ("<img src=x>,$x$,=1+1\n1,2,0\n3,4,1\n", ["<img src=x>", "$x$", "=1+1"], 2),
    ],
)
def test_headers(text, names, rows):
    table = read(text).table
    assert (list(table), len(table)) == (names, rows)


def test_the_header_row_can_be_chosen():
    assert list(read("10,20\n1,0\n2,1\n", header_row=1).table) == ["10", "20"]
    assert len(read(CLEAN, header_row=NO_HEADER).table) == 6


def test_a_short_row_is_padded_and_a_long_one_refused():
    reading = read(CLEAN.replace("82,b,1", "82"))
    assert reading.table["weight"].tolist() == TABLE["weight"].tolist()
    assert "row 3" in reading.notes[0]
    with pytest.raises(InputError, match="Row 3 has 5 cells"):
        read(CLEAN.replace("1.25", "1,25"))
    with pytest.raises(InputError, match="Row 2 has 3 cells"):
        read("x,y\n1,5,0\n2,5,1\n3,5,1\n")


def test_a_quote_left_open_does_not_swallow_rows():
    with pytest.raises(InputError, match="row 202 is not closed"):
        read("x,y\n" + "1,a\n" * 200 + '2,"b\n3,a\n4,b\n')
    with pytest.raises(InputError, match="row 3 is not closed"):
        read('x,y,z\n1,a,0\n2,"b,1\n3,a,0\n4,b,1\n')


def test_infinity_is_named_and_can_count_as_missing():
    text = with_column(["1", "-inf", "3"])
    with pytest.raises(Question, match="“x” is infinite in row 3"):
        read(text)
    assert read(text, infinite_is_missing=True).table["x"].count() == 2


def test_the_same_table_every_time_from_a_path_or_bytes(tmp_path):
    path = tmp_path / "named wrongly.xlsx"
    path.write_text(WAYS["title"])
    for source in (path, str(path), path.read_bytes(), path.read_bytes()):
        assert_frame_equal(read_table(source), TABLE)
    assert "Skipped row 1" in read_table(path).attrs["notes"][0]


def test_open_files_are_read_and_other_things_refused():
    for file in (io.StringIO(CLEAN), io.BytesIO(CLEAN.encode())):
        assert_frame_equal(read_table(file), TABLE)
    with pytest.raises(InputError, match="a path"):
        read_table(None)


def test_options_survive_json():
    options = ReadOptions(missing=("?",), column_missing=(("x", ("NA",)),), text_columns=("z",))
    assert {ReadOptions(**json.loads(json.dumps(asdict(options))))} == {options}


@pytest.mark.parametrize("columns", [3000, 200_000])
def test_a_wide_file_is_refused_with_its_own_width(columns):
    with pytest.raises(InputError, match=f"has {columns:,} columns"):
        read(("1234567," * (columns - 1) + "0\n") * 3)


@pytest.mark.parametrize("rows_above", [2, 500])
def test_a_long_cell_is_read_and_a_huge_one_named(rows_above):
    above = "x,y\n" + "a,1\n" * rows_above
    assert len(read(above + "b" * 2**20 + ",0\n").table["x"].iloc[-1]) == 2**20
    with pytest.raises(InputError, match=r"a row of more than 2 MB\. Shorten it"):
        read(above + "b" * 2**23 + ",0\n")


def test_cells_of_many_lines_at_the_top_of_a_file():
    table = pd.DataFrame({"essay": [f"On {n}\n" + "and on\n" * 30 + "end" for n in range(40)]})
    table["y"] = table.index % 2
    assert_frame_equal(read(table.to_csv(index=False)).table, table)


@pytest.mark.parametrize(
    ("data", "name"),
    [
        (b"HEADER RECORD*******", "SAS"),
        (bytes(12) + b"\xc2\xea\x81\x60", "SAS"),
        (b"%PDF-1", "PDF"),
        ("<html><table>".encode("utf-16"), "HTML"),
        ('[{"x": 1}]'.encode("utf-8-sig"), "JSON"),
    ],
)
def test_other_formats_are_named(data, name):
    with pytest.raises(InputError, match=name):
        read_table(data)
