import numpy as np
import pandas as pd
import pytest

from logitlab.core.data.columns import is_numeric, left_out_columns, left_out_reason


def test_truth_values_and_categories_are_not_numbers():
    kinds = ["int64", "float32", "Int64", "bool", "boolean", "category", "str"]
    assert [is_numeric(pd.Series([0, 1]).astype(k)) for k in kinds] == [True] * 3 + [False] * 4


@pytest.mark.parametrize(
    ("name", "values", "reason"),
    [
        *((name, range(30), "identifier") for name in ["id", "PassengerId", "rownames", "index"]),
        *((name, range(30), "identifier") for name in ["", "Unnamed: 0", "unnamed 1", "Sr. No."]),
        ("patient_id", list(range(30)) * 3, "identifier"),
        *((name, range(1, 9), "identifier") for name in ["Roll No", "S/N", "Serial"]),
        ("EmployeeNumber", [n for n in range(1, 60) if n % 3], "identifier"),
        ("name", [f"person {i}" for i in range(30)], "identifier"),
        ("remark", [f"it was {i % 25} times as good as before" for i in range(100)], "free text"),
        ("when", ["2024-01-31", "1/2/2024", "31.01.24", "3 Feb 2024"] * 5, "dates"),
        ("when", pd.date_range("2024", periods=9), "dates"),
        ("caught", [f"{9 + i % 3}:{i % 50:02}" for i in range(400)], "times"),
        ("visit date", [45300, 45310, 45322], "dates"),
        ("x", [3, 3, np.nan, 3], "constant"),
        ("x", [1, 2, None, None, None], "mostly empty"),
        ("x", [None, None], "empty"),
    ],
)
def test_left_out(name, values, reason):
    assert reason in left_out_reason(pd.Series(values, name=name))


@pytest.mark.parametrize(
    ("name", "values"),
    [
        *((name, range(1, 101)) for name in ["x", "age", "dose", "paid", "glycaemic index"]),
        ("column 1", range(1, 9)),
        ("index", [0.5, 1.5, 2.25]),
        ("unnamed 3", [52000, 48000, 61000]),
        ("has_id", [0, 1, 1, 0]),
        ("session", ["9:00", "14:00"] * 5),
        ("month", ["jan", "feb", "may"] * 3),
        ("rare", [0] * 99_999 + [1]),
        ("town", [f"town {i % 40}" for i in range(400)]),
    ],
)
def test_kept(name, values):
    assert left_out_reason(pd.Series(values, name=name)) is None


def beside_others(name, values):
    values = list(values)
    return pd.DataFrame({name: values, "a": np.sin(values), "y": np.arange(len(values)) % 2})


@pytest.mark.parametrize(
    ("name", "values"),
    [
        *((name, range(1, 31)) for name in ["column 1", "Person", "Lfd. Zahl", "#1"]),
        ("pupil", range(1001, 1031)),
        ("pupil", np.random.default_rng(0).permutation(30)),
        ("X", range(1, 9)),
        ("X", [1, 2, 4, 7, 8]),
    ],
)
def test_a_column_that_counts_the_rows_is_left_out_whatever_its_name(name, values):
    assert left_out_columns(beside_others(name, values)) == {name: "it only numbers the rows"}


@pytest.mark.parametrize(
    ("name", "values"),
    [
        *((name, range(1, 101)) for name in ["x", "age", "Dose (mg)", "hours_studied"]),
        ("column 1", range(1, 9)),
        ("Jahr", range(1990, 2020)),
        ("cell number", [30, 12, 45, 7, 19, 22]),
    ],
)
def test_a_measurement_in_steps_of_one_is_kept(name, values):
    assert left_out_columns(beside_others(name, values)) == {}


def test_the_only_feature_is_never_taken_for_a_row_count():
    assert left_out_columns(beside_others("X", range(1, 31)).drop(columns="a")) == {}
