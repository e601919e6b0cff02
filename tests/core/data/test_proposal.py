import numpy as np
import pandas as pd
import pytest

from core.data.leakage import find_leakage
from core.data.proposal import propose
from core.errors import InputError


def table(rows=200, **kinds):
    rng = np.random.default_rng(0)
    make = {
        "id": lambda: np.arange(rows),
        "number": lambda: rng.normal(size=rows),
        "two": lambda: rng.integers(0, 2, rows),
        "three": lambda: rng.choice(list("abc"), rows),
    }
    return pd.DataFrame({name: make[kind]() for name, kind in kinds.items()})


@pytest.mark.parametrize(
    ("kinds", "target"),
    [
        ({"a": "two", "b": "number", "c": "two"}, "c"),
        ({"id": "id", "a": "two", "b": "two", "c": "number"}, "a"),
        ({"a": "two", "Survived": "two", "c": "two"}, "Survived"),
        ({"default": "two", "y": "two", "c": "two"}, "y"),
        ({"kind": "three", "mass": "number", "sex": "two"}, "kind"),
        ({"x": "number", "y": "number", "colour": "three"}, "colour"),
    ],
)
def test_target(kinds, target):
    assert propose(table(**kinds)).target == target


def test_features_for_a_chosen_target():
    proposal = propose(table(id="id", a="two", x="number", y="two").assign(site=1), target="a")
    assert (proposal.target, proposal.features) == ("a", ("x", "y"))


def test_a_measurement_that_counts_the_rows_stays():
    proposal = propose(pd.DataFrame({"x": range(1, 9), "y": [0, 0, 1, 0, 1, 0, 1, 1]}))
    assert (proposal.target, proposal.features) == ("y", ("x",))


def test_a_target_that_is_a_measurement_is_cut_at_its_median():
    data = table(rows=101, x="number", z="number")
    assert propose(data).settings().cut == data["z"].median()


def test_an_outcome_with_one_class_is_not_swapped_for_a_measurement():
    assert propose(table(x="number").assign(y=1)).target == "y"


@pytest.mark.parametrize("rows", [60, 50_000])
def test_leaking_columns_are_pointed_out_and_kept(rows):
    data = table(rows, weight="number", other="number", group="three")
    data["y"] = data["weight"] < -0.5
    data["ward"] = np.where(data["y"], "intensive", data["group"])
    data["nearly"] = data["y"] ^ (data.index == 7)
    proposal = propose(data)
    assert find_leakage(data, proposal.features, data["y"]) == ("weight", "ward")
    assert "weight" in proposal.features


def test_levels_of_one_row_raise_no_false_alarm():
    data = pd.DataFrame({"town": [*"abcdefghijklmnopqq"], "y": [0, 1] * 8 + [1, 1]})
    proposal = propose(data)
    assert (proposal.features, find_leakage(data, ["town"], data["y"])) == (("town",), ())


def test_the_solver_suits_the_size():
    small = propose(table(x="number", y="two")).settings()
    assert (small.solver, small.epochs, small.penalised) == ("lbfgs", 100, False)
    large = table(110_000, **{f"x{i}": "number" for i in range(20)}, y="two")
    assert propose(large).settings().solver == "newton"


@pytest.mark.parametrize(
    ("data", "target", "cause"),
    [
        (table(y="two"), None, "one column"),
        (table(x="number", y="two"), "z", "no column “z”"),
        (table(id="id").assign(site=1), None, "No column can serve"),
    ],
)
def test_refusals(data, target, cause):
    with pytest.raises(InputError, match=cause):
        propose(data, target)
