"""What a DataFrame's types declare: categories, their order, and durations."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

from logitlab.core import InputError, Settings, train
from logitlab.core.data.proposal import propose

RNG = np.random.default_rng(0)
DAYS, ILL = RNG.uniform(0.1, 9, 200).round(3), RNG.integers(0, 2, 200)
ALL_ROWS = Settings(target="y", test_share=0)


def test_declared_order_gives_the_event_and_the_reference_levels():
    table = pd.DataFrame(
        {
            "dose": pd.Categorical.from_codes(RNG.integers(0, 3, 200), ["low", "medium", "high"]),
            "ward": pd.Categorical.from_codes(RNG.integers(0, 4, 200), ["1", "2", "3", "4"]),
            "y": pd.Categorical.from_codes(ILL, ["well", "ill"]),
        }
    )
    expected = smf.logit("y ~ dose + ward", table.assign(y=ILL)).fit(disp=0).params
    for settings in (ALL_ROWS, propose(table).settings().but(test_share=0)):
        run = train(table, settings)
        assert list(run.coefficients.index)[1:4] == ["dose=medium", "dose=high", "ward=2"]
        assert run.coefficients["ill"].to_numpy() == pytest.approx(expected.to_numpy(), abs=1e-5)
        assert not any("stored as text" in note for note in run.notes)
    as_text = table.astype(str)
    assert run.predict_proba(as_text).equals(run.predict_proba(table))


@pytest.mark.parametrize(("ordered", "positive"), [(True, None), (False, "case")])
def test_the_order_that_pandas_makes_up_does_not_hide_the_event(ordered, positive):
    y = pd.Categorical.from_codes(ILL, ["case", "control"], ordered=ordered)
    assert propose(pd.DataFrame({"x": DAYS, "y": y})).positive == positive


@pytest.mark.parametrize("dtype", ["timedelta64[ns]", "duration[us][pyarrow]", object])
def test_a_duration_is_a_number_with_its_unit(dtype):
    numbers = pd.DataFrame({"stay": DAYS, "y": ILL})
    table = numbers.assign(stay=pd.to_timedelta(DAYS, unit="D").round("ms").astype(dtype))
    run, plain = train(table, ALL_ROWS), train(numbers, ALL_ROWS)
    assert propose(table).features == ("stay",)
    assert run.coefficients.to_numpy() == pytest.approx(plain.coefficients.to_numpy())
    assert "“stay” holds durations, counted in days." in run.notes
    # Alone, these rows would be counted in hours.
    short = DAYS < 0.9
    expected = plain.predict_proba(numbers[short]).to_numpy()
    assert run.predict_proba(table[short]).to_numpy() == pytest.approx(expected)
    with pytest.raises(InputError, match="holds durations"):
        plain.predict_proba(table)
