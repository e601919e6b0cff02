"""SPSS, Stata and ARFF files, with their value labels and declared missing values."""

import datetime
import io

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from pandas.testing import assert_frame_equal

from logitlab.core.data.reading import ReadOptions, read_cells, read_file, read_table
from logitlab.core.errors import InputError

LEVELS = ["low", "mittel ü", "high"]
TABLE = pd.DataFrame(
    {
        "dose": pd.Categorical.from_codes([2, 0, 1, -1, 0], LEVELS),
        "age": [31.5, np.nan, 47, 90, 52],
        "town": ["Bern", "Zürich", None, "Bern", "Bern"],
    }
)
CODES = TABLE.assign(dose=[3, 1, 2, 9, 1], age=TABLE["age"].fillna(999))
CODES["town"] = CODES["town"].fillna("")
LABELS = {"dose": {1: "low", 2: "mittel ü", 3: "high", 9: "refused"}, "age": {90: "90 or more"}}
ARFF = """% A trial
@RELATION trial
@ATTRIBUTE dose {low, 'mittel ü', high}
@attribute age integer
@attribute town string
@DATA
high,31.5,Bern
low, ?, Zürich
% A comment
'mittel ü',47,?
?,90,Bern
{1 52, 2 Bern}
"""


def sav(folder, table=CODES, labels=LABELS, **how):
    pyreadstat.write_sav(table, folder / "t.sav", variable_value_labels=labels, **how)
    return (folder / "t.sav").read_bytes()


def dta(table=TABLE, **how):
    table.to_stata(file := io.BytesIO(), write_index=False, **how)
    return file.getvalue()


@pytest.mark.parametrize("how", [{"row_compress": True}, {"compress": True}])
def test_spss(tmp_path, how):
    data = sav(tmp_path, missing_ranges={"dose": [9], "age": [{"lo": 998, "hi": 999}]}, **how)
    reading = read_file(data)
    assert_frame_equal(reading.table, TABLE)
    assert "90 is “90 or more”" in reading.notes[0]


def test_labels_can_be_read_as_text_or_as_their_codes(tmp_path):
    data = sav(tmp_path)
    assert read_cells(data)["dose"].tolist() == ["high", "low", "mittel ü", "refused", "low"]
    assert read_table(data, ReadOptions(number_columns=("dose",)))["dose"].equals(CODES["dose"])


def test_codes_with_the_same_label_or_none_stay_apart(tmp_path):
    data = sav(tmp_path, labels={"dose": {1: "low", 2: "low", 3: "high"}})
    assert list(read_table(data)["dose"].cat.categories) == ["low (1)", "low (2)", "high", "9"]


def test_times_are_hours_and_dates_stay_dates(tmp_path):
    table = pd.DataFrame({"at": [datetime.time(5, 30)], "on": [datetime.date(2024, 1, 2)]})
    assert read_table(sav(tmp_path, table, {})).iloc[0].tolist() == [5.5, table["on"][0]]


@pytest.mark.parametrize("version", [114, 118])
def test_stata(version):
    assert_frame_equal(read_table(dta(version=version)), TABLE)


def test_the_missing_codes_of_stata(tmp_path):
    table, path = pd.DataFrame({"y": [0, 1, "a", 1]}), tmp_path / "t.dta"
    labels = {"y": {0: "no", 1: "yes", "a": "refused"}}
    pyreadstat.write_dta(
        table, path, missing_user_values={"y": ["a"]}, variable_value_labels=labels
    )
    assert read_table(path)["y"].cat.codes.tolist() == [0, 1, -1, 1]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252"])
def test_arff(encoding):
    assert_frame_equal(read_table(ARFF.replace("\n", "\r\n").encode(encoding)), TABLE)


def test_dates_in_arff_stay_as_typed():
    data = b"@relation r\n@attribute 'the day' date 'yyyy-MM-dd'\n@data\n2024-01-02\n"
    assert read_table(data).to_dict("list") == {"the day": ["2024-01-02"]}


def test_a_mistake_in_arff_is_named_with_its_line():
    with pytest.raises(InputError, match=r"huge.* line 7"):
        read_table(ARFF.replace("high,31", "huge,31").encode())


def test_files_that_are_cut_short_or_past_a_limit_get_a_sentence(tmp_path, monkeypatch):
    for data, name in ((sav(tmp_path)[:-20], "SPSS"), (dta(version=114)[:700], "Stata")):
        with pytest.raises(InputError, match=f"{name} file is damaged"):
            read_table(data)
    monkeypatch.setenv("LOGITLAB_ROWS", "4")
    for data in (sav(tmp_path), dta(), ARFF.encode()):
        with pytest.raises(InputError, match="LOGITLAB_ROWS"):
            read_table(data)
