"""DataFrames and keywords as library users really have them."""

from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

from logitlab.core import InputError, Settings, curves, infer, load_dataset, train

HEART = load_dataset("chd").table
ALL_ROWS = Settings(target="chd", test_share=0)


@pytest.mark.parametrize(
    "held",
    [
        HEART.astype(object),
        HEART.assign(age=HEART.age.map(Decimal)),
        HEART.convert_dtypes(dtype_backend="pyarrow"),
        pd.concat([HEART.astype(object), pd.DataFrame({"age": [pd.NA], "chd": [None]})]),
        HEART.assign(tags=[[row] for row in range(100)]),
    ],
)
def test_any_dtype_gives_the_same_fit(held):
    estimates = train(held, ALL_ROWS).coefficients[1].to_dict()
    assert estimates == pytest.approx({"intercept": -5.309453, "age": 0.110921}, abs=1e-6)


def test_numbers_stored_as_text_are_pointed_out_and_sorted_as_numbers():
    table = pd.DataFrame({"dose": ["5", "10", "20"] * 4, "chd": ["2", "10"] * 6})
    run = train(table, ALL_ROWS)
    assert (list(run.coefficients), list(run.coefficients.index)[1:]) == (
        ["10"],
        ["dose=10", "dose=20"],
    )
    assert "stored as text" in run.notes[1]


def test_a_reference_level_makes_a_number_column_categories():
    run = train(HEART.assign(k=[1, 2, 3, 2] * 25), ALL_ROWS.but(reference_levels={"k": 2}))
    assert list(run.coefficients.index) == ["intercept", "age", "k=1", "k=3"]


def test_terms_never_share_a_name():
    run = train(HEART.rename(columns={"age": "intercept"}), ALL_ROWS.but(standardize=np.True_))
    assert list(run.coefficients.index) == ["intercept", "intercept (2)"]


def test_predicting_from_other_dtypes():
    table = HEART.assign(odd=HEART.age % 2 == 1)
    run = train(table, ALL_ROWS)
    assert run.predict_proba(table.astype(int)).equals(run.predict_proba(table))
    with pytest.raises(InputError, match="dates"):
        run.predict_proba(table.assign(age=pd.Timestamp(2020, 1, 1)))


def test_filled_gaps_get_no_p_values():
    gappy = HEART.assign(age=HEART.age.mask(HEART.index % 5 == 0))
    filled = infer(train(gappy, ALL_ROWS.but(missing="fill")))
    assert filled.table.p_value.isna().all() and np.isnan(filled.summary["lr_p_value"])
    assert "Filled" in filled.caveat
    assert infer(train(HEART, ALL_ROWS.but(missing="fill"))).caveat is None


@pytest.mark.parametrize("seed", range(6))
def test_noise_on_data_with_no_signal_is_no_divergence(seed):
    random = np.random.default_rng(seed)
    table = pd.DataFrame({"x": random.normal(size=200), "y": random.integers(0, 2, 200)})
    run = train(table, Settings(target="y", solver="sgd", epochs=100))
    assert (run.status, "noise floor" in run.notes[0]) == ("stopped", True)


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: ALL_ROWS.but(reference_levels="red"), "reference_levels"),
        (lambda: ALL_ROWS.but(changes=(5, "gd", 0.1)), "changes"),
        (lambda: curves([True, pd.NA], [1, 2]), "is_positive"),
        (lambda: curves([0, 1], ["low", "high"]), "scores"),
        (lambda: train(HEART[:0], ALL_ROWS), "No rows"),
    ],
)
def test_a_slip_is_named(attempt, message):
    with pytest.raises(InputError, match=message):
        attempt()
