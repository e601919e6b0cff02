"""Extreme cells cost the other rows no digits, and make no column look redundant."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

from logitlab.core import Settings, infer, train
from logitlab.core.data.design import prepare

SETTINGS = Settings(target="y", test_share=0)


def ordinary():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(200, 2)), columns=["a", "b"])
    return table.assign(y=(rng.logistic(size=200) < 1.4 * table.a - 0.5 * table.b) * 1)


@pytest.mark.parametrize("columns, cell", [("a", 1e15), ("a", 1e20), ("ab", 999999999)])
def test_an_extreme_row_on_its_own_side_leaves_the_fit_of_the_others(columns, cell):
    table = ordinary()
    expected = sm.Logit(table.y[1:], sm.add_constant(table[["a", "b"]][1:])).fit(disp=0)
    table.loc[0, [*columns, "y"]] = [*[cell] * len(columns), 1]
    run = train(table, SETTINGS)
    assert run.status == "converged"
    assert run.coefficients.to_numpy().ravel() == pytest.approx(expected.params, rel=1e-6)
    assert infer(run).table["std_error"].tolist() == pytest.approx(expected.bse.tolist(), rel=1e-5)


def test_a_truly_redundant_column_goes_in_spite_of_an_extreme_row():
    table = ordinary()
    table.loc[0, ["a", "b"]] = 999999999
    design = prepare(table.assign(c=2 * table.a + 3), SETTINGS)
    assert design.encoder.term_names == ["intercept", "a", "b"]


def test_ordinary_terms_are_centred_at_their_means_at_any_degree():
    design = prepare(ordinary(), SETTINGS.but(degree=12, l2=0.1))
    assert np.abs(design.train.features.mean(axis=0)).max() < 1e-12
    assert design.train.features.std(axis=0) == pytest.approx(1)
