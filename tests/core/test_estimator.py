"""`LogisticClassifier` as scikit-learn's users would meet it."""

import numpy as np
import pandas as pd
import pytest
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.estimator_checks import check_estimator

from logitlab.core import InputError, LogisticClassifier, Settings, train
from logitlab.core.solvers import SOLVERS
from tests.core.samples import drawn, scikit_learn, table_of

STOCHASTIC_FAILURES = {
    "check_class_weight_classifiers",
    "check_sample_weight_equivalence_on_dense_data",
    "check_sample_weight_equivalence_on_sparse_data",
}


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "model",
    [
        LogisticClassifier(),
        LogisticClassifier(l1=0.01, l2=0.01),
        LogisticClassifier("lbfgs", l2=0.01, epochs=50),
        LogisticClassifier("sgd", loss="squared", epochs=5),
        LogisticClassifier("gd", loss="perceptron", epochs=200),
    ],
    ids=repr,
)
def test_scikit_learns_checks(model):
    results = check_estimator(model, on_fail=None)
    assert len(results) > 50
    failed = {r["check_name"] for r in results if r["status"] == "failed"}
    # One step of thrice the size is not three steps, and five epochs fit no unscaled table.
    assert failed == (STOCHASTIC_FAILURES if model.solver == "sgd" else set())
    assert {r["check_name"] for r in results} >= STOCHASTIC_FAILURES


@pytest.mark.filterwarnings("error::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("penalty", [{}, {"l2": 0.05}, {"l1": 0.02}])
@pytest.mark.parametrize("names", [[0, 1], [-1, 1], [False, True], ["c", "a", "b"], [0, 2, 7]])
def test_it_equals_logistic_regression(names, penalty):
    x, labels = drawn(classes=len(names))
    y = np.array(names)[labels]
    ours, theirs = LogisticClassifier(**penalty).fit(x, y), scikit_learn(200, **penalty).fit(x, y)
    assert ours.classes_.tolist() == theirs.classes_.tolist()
    assert ours.coef_ == pytest.approx(theirs.coef_, abs=1e-6)
    assert ours.intercept_ == pytest.approx(theirs.intercept_, abs=1e-6)
    assert ours.predict_proba(x) == pytest.approx(theirs.predict_proba(x), abs=1e-6)
    assert ours.predict(x).tolist() == theirs.predict(x).tolist()


@pytest.mark.parametrize("solver", SOLVERS)
def test_it_takes_the_steps_that_train_does(solver):
    x, y = drawn()
    keywords = {"solver": solver, "epochs": 3, "tolerance": 0, "seed": 5, "l2": 0.1}
    model = LogisticClassifier(**keywords).fit(x, y)
    run = train(table_of(x, y), Settings(target="y", test_share=0, standardize=False, **keywords))
    assert [*model.intercept_, *model.coef_[0]] == pytest.approx(run.beta, abs=1e-12)
    assert model.n_iter_ == 3


@pytest.mark.parametrize("solver", ["auto", "gd"])
def test_it_warns_when_short_of_the_optimum(solver):
    with pytest.warns(ConvergenceWarning, match="short of the optimum after 2 epochs"):
        LogisticClassifier(solver, epochs=2).fit(*drawn())


@pytest.mark.parametrize("tolerance", [1e-8, 1e-3])
@pytest.mark.parametrize("rows", [100, 30_000])
def test_it_warns_of_separation(rows, tolerance):
    x, y = drawn(rows)
    model = LogisticClassifier(tolerance=tolerance)
    with pytest.warns(ConvergenceWarning, match="separated completely"):
        model.fit(x, x[:, 0] > 0)
    x[:, 1] = (y == 1) & (np.arange(rows) < 20)
    with pytest.warns(ConvergenceWarning, match="separated in part"):
        model.fit(x, y)


@pytest.mark.parametrize("penalty", [{}, {"l1": 0.5}])
@pytest.mark.parametrize("rows", [50, 40_000])
@pytest.mark.parametrize("gap", [np.nan, np.inf])
@pytest.mark.parametrize("row", [0, 7])
def test_one_gap_anywhere_is_refused(rows, gap, row, penalty):
    x, y = drawn(rows)
    x[row, 2] = gap
    with pytest.raises(ValueError, match=r"NaN|infinity"):
        LogisticClassifier(**penalty).fit(x, y)


def test_constant_columns_and_frames():
    x, y = drawn()
    frame = pd.DataFrame(x).add_prefix("x").assign(one=0.1, none=0)
    model = LogisticClassifier().fit(frame, y)
    assert model.feature_names_in_.tolist() == list(frame)
    assert model.predict_proba(frame) == pytest.approx(model.fit(x, y).predict_proba(x), abs=1e-7)
    assert not hasattr(model, "feature_names_in_")


def test_bad_keywords_are_refused_by_name():
    with pytest.raises(InputError, match=r"(?s)Newton.* needs a smooth.*keywords: gd, sgd"):
        LogisticClassifier("newton", l1=0.1).fit(*drawn())
    with pytest.raises(InputError, match="epochs must be"):
        LogisticClassifier(epochs=0).fit(*drawn())
