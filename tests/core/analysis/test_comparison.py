"""Models side by side, against R's figures, statsmodels and scikit-learn."""

import numpy as np
import pytest
import statsmodels.api as sm
from scipy.stats import chi2
from sklearn import metrics

from logitlab.core import InputError, Settings, compare, load_dataset, train
from logitlab.core.analysis.nesting import nesting
from tests.core.samples import drawn, scikit_learn, table_of


def compared(table, *models, base=None):
    base = base or Settings(target="y")
    return compare(*(train(table, base.but(**model)) for model in models))


def of_dataset(name, *models):
    dataset = load_dataset(name)
    return compared(dataset.table, *models, base=dataset.settings.but(solver="auto"))


def test_berkeley():
    both = {"features": ["gender", "department"]}
    crossed = both | {"interactions": [("gender", "department")]}
    table = of_dataset("berkeley", {"features": ["gender"]}, both, crossed)
    assert table.deviance.tolist() == pytest.approx([5950.89122, 5187.48849, 5167.284], abs=5e-4)
    assert table.chi_square[1:].tolist() == pytest.approx([763.4027, 20.2043], abs=5e-5)
    assert table.df[1:].tolist() == [5, 5]
    assert table.p_value[2] == pytest.approx(0.0011441, abs=5e-8)
    assert table.rows.tolist() == [4526] * 3
    test = of_dataset("berkeley", {"features": ["department"]}, both).iloc[1]
    assert [test.chi_square, test.df, test.p_value] == pytest.approx([1.5312, 1, 0.21593], abs=5e-5)


def test_credit_default():
    two, three = (
        {"features": ["balance", "student"]},
        {"features": ["balance", "income", "student"]},
    )
    test = of_dataset("credit_default", two, two | {"interactions": [("balance", "student")]})
    assert test.chi_square[1] == pytest.approx(0.2094455, abs=5e-7)
    assert test.p_value[1] == pytest.approx(0.6472, abs=5e-5)
    table = of_dataset("credit_default", two, three, three | {"transforms": {"income": "log"}})
    assert table.log_likelihood[1:].tolist() == pytest.approx([-785.772414, -785.731878], abs=1e-6)
    assert table.chi_square[1] == pytest.approx(0.1368, abs=5e-5)
    assert np.isnan(table.p_value[2])
    assert "not nested" in table.note[2]


@pytest.mark.parametrize("classes", [2, 3, 4])
@pytest.mark.parametrize("seed", range(3))
def test_random_nested_models_with_gaps(classes, seed):
    random = np.random.default_rng(seed)
    x, y = drawn(300, 5, classes)
    x = x[:, random.permutation(5)] * 10.0 ** random.integers(-1, 2, 5)
    x[random.integers(300, size=20), random.integers(5, size=20)] = np.nan
    sizes = sorted(random.choice(np.arange(1, 6), 3, replace=False))
    models = [{"features": [f"x{i}" for i in range(n)], "seed": n} for n in sizes]
    table = compared(table_of(x, y), *models)
    rows = ~np.isnan(x[:, : sizes[-1]]).any(axis=1)
    fits = [sm.MNLogit(y[rows], sm.add_constant(x[rows, :n])).fit(disp=0) for n in sizes]
    for ours, theirs in {"log_likelihood": "llf", "aic": "aic", "bic": "bic"}.items():
        assert table[ours].tolist() == pytest.approx([getattr(f, theirs) for f in fits], abs=1e-6)
    statistics, df = 2 * np.diff([f.llf for f in fits]), np.diff([f.df_model for f in fits])
    assert table.chi_square[1:].tolist() == pytest.approx(statistics, abs=1e-6)
    assert table.p_value[1:].tolist() == pytest.approx(chi2.sf(statistics, df), abs=1e-6)
    assert f"the {rows.sum()} that they share" in table.attrs["notes"][0]


@pytest.mark.parametrize("classes", [2, 3])
def test_measures_are_of_shared_test_rows_that_no_model_was_fitted_to(classes):
    x, y = drawn(300, 2, classes)
    x[:, 0] = x[:, 0].round(1)  # ties
    x[::9, 1] = np.nan
    base = Settings(target="y", threshold=0.3)
    runs = [train(table_of(x, y), base.but(features=names)) for names in (["x0"], ["x0", "x1"])]
    fitted, held = runs[1].design.train.rows, runs[1].design.test.rows
    assert np.isin(held, runs[0].design.train.rows).any()
    p = scikit_learn(len(fitted)).fit(x[fitted, :1], y[fitted]).predict_proba(x[held, :1])
    truth, called = y[held], p.argmax(axis=1) if classes > 2 else p[:, 1] > 0.3
    average = "macro" if classes > 2 else "binary"
    sides = (np.eye(classes)[truth], p) if classes > 2 else (truth, p[:, 1])
    expected = {
        "accuracy": metrics.accuracy_score(truth, called),
        "balanced_accuracy": metrics.balanced_accuracy_score(truth, called),
        "recall": metrics.recall_score(truth, called, average=average),
        "f1": metrics.f1_score(truth, called, average=average),
        "log_loss": metrics.log_loss(truth, p),
        "auc": metrics.roc_auc_score(*sides),
        "average_precision": metrics.average_precision_score(*sides),
    }
    assert compare(*runs).loc[0, list(expected)].to_dict() == pytest.approx(expected, abs=1e-6)


def test_nesting_is_by_span_and_not_by_name():
    x, y = drawn(200, 2)
    dose = np.resize([1, 2, 4], 200)
    table = table_of(x, y).assign(total=x.sum(axis=1) + 1e4, dose=dose)
    summed = compared(table, {"features": ["total"]}, {"features": ["x0", "x1"], "positive": 0})
    assert summed.df[1] == 1
    levels = {"features": ["dose"], "categorical": ["dose"]}
    squared = {"features": ["dose"], "degree": 2}
    notes = compared(table, {"features": ["dose"]}, levels, squared, {"features": ["dose"]}).note
    assert notes[1] == ""
    assert "the same as" in notes[2]
    assert "must come before" in notes[3]


def test_nesting_among_nearly_collinear_columns():
    year = np.linspace(1990, 2020, 500)[:, None]
    cubic, changed = year ** [1, 2, 3], year.copy()
    changed[7] += 0.1
    makers = [lambda: (year - 2005) ** 3, changed.copy, cubic.copy]
    assert nesting(makers)[:, 2].tolist() == [True, False, True]


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"l2": 0.1}, "penalty"),
        ({"class_weight": "balanced"}, "class weights"),
        ({"missing": "fill"}, "filled gaps"),
        ({"loss": "squared", "solver": "gd", "epochs": 5}, "loss"),
        ({"loss": "perceptron", "solver": "gd", "epochs": 5}, "loss"),
    ],
)
def test_no_test_without_a_maximum_likelihood(change, reason):
    x, y = drawn(101, 2)
    x[3, 1] = np.nan
    table = compared(table_of(x, y), {"features": ["x0"]}, change)
    assert table.loc[1, ["aic", "bic", "chi_square", "df", "p_value"]].isna().all()
    assert reason in table.note[1]
    assert table.auc.notna().all()


def test_a_class_that_one_model_loses_to_gaps_is_left_out_of_all():
    x, y = drawn(200, 2, 3)
    x[y == 0, 1] = np.nan
    table = compared(table_of(x, y), {"features": ["x0"], "reference_class": 0}, {})
    assert table.parameters.tolist() == [2, 3]
    assert table.attrs["notes"][1] == "No shared row is of “0”."


def test_refusals():
    x, y = drawn(100, 2)
    table, settings = table_of(x, y), Settings(target="y")
    run = train(table, settings)
    for other in (table[:90], table.assign(x0=x[::-1, 0])):
        with pytest.raises(InputError, match="different tables"):
            compare(run, train(other, settings))
    with pytest.raises(InputError, match="it predicts “x0”, not “y”"):
        compare(run, train(table, Settings(target="x0", cut=0)))
    with pytest.raises(InputError, match="one or more runs"):
        compare([run, run])
    x[:50, 0] = x[50:, 1] = np.nan
    with pytest.raises(InputError, match="0 rows in common"):
        compared(table_of(x, y), {"features": ["x0"]}, {"features": ["x1"]})
