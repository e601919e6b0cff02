"""Thresholds, calibration and the class report, against scikit-learn."""

import math

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, logit
from scipy.stats import binomtest
from sklearn import metrics
from sklearn.calibration import calibration_curve

from logitlab.core import InputError, Settings, load_dataset, train
from logitlab.core.analysis.calibration import calibration, probability_scores
from logitlab.core.analysis.confusion import class_report
from logitlab.core.analysis.measures import measure, score_rows
from logitlab.core.analysis.predictions import cell_rows
from logitlab.core.analysis.thresholds import (
    Costs,
    Scored,
    baseline_accuracy,
    is_short_of_optimum,
    scored,
)


def run_of(name, **changes):
    dataset = load_dataset(name)
    return train(dataset.table, dataset.settings.but(**{"solver": "auto"} | changes))


def random_scores(seed, rows=300):
    """Rounded, so that many tie, and some lie exactly on a threshold of 0.5."""
    random = np.random.default_rng(seed)
    log_odds = random.normal(-0.5, 2, rows).round(1)
    return Scored(random.random(rows) < expit(log_odds), log_odds)


def held_back(run):
    test = run.design.test
    return test.labels, run.predict_proba(run.design.table.iloc[test.rows]).to_numpy()


@pytest.mark.parametrize("threshold", [0, 0.07, 0.5, 0.81, 1])
def test_counts_and_measures_equal_scikit_learns(threshold):
    one = random_scores(1)
    truth, called = one.is_positive, expit(one.log_odds) > threshold
    counts = one.counts(threshold)
    cells = [counts.tn, counts.fp, counts.fn, counts.tp]
    assert cells == metrics.confusion_matrix(truth, called).ravel().tolist()
    assert (one.called_positive(threshold) == called).all()
    expected = metrics.precision_recall_fscore_support(truth, called, zero_division=np.nan)
    ours = [counts.precision, counts.recall, counts.f1, counts.specificity, counts.accuracy]
    theirs = [*(pair[1] for pair in expected[:3]), expected[1][0], np.mean(truth == called)]
    np.testing.assert_allclose(ours, theirs)


def test_the_curve_treats_ties_as_one_threshold():
    one = random_scores(2)
    x, y, _ = metrics.roc_curve(one.is_positive, one.log_odds, drop_intermediate=False)
    np.testing.assert_allclose([one.curve.false_alarm_rate, one.curve.recall], [x, y], atol=1e-12)
    assert one.auc == pytest.approx(metrics.roc_auc_score(one.is_positive, one.log_odds))


def test_a_long_curve_is_thinned_and_keeps_its_ends():
    random = np.random.default_rng(0)
    curve = Scored(random.random(50_000) < 0.1, random.normal(size=50_000)).curve
    assert len(curve.depth) < 700
    assert curve.depth[[0, -1]].tolist() == [0, 1]


def test_a_histogram_edge_belongs_to_the_side_that_is_called_negative():
    one = Scored(np.array([True, True, False]), np.array([0.0, 800.0, -800.0]))
    assert one.histogram(logit([0, 0.5, 1])).tolist() == [[1, 0], [1, 1]]


@pytest.mark.parametrize("costs", [Costs(1, 1), Costs(10, 1), Costs(1, 7), Costs(1e9, 1e-6)])
@pytest.mark.parametrize("seed", range(4))
def test_no_threshold_is_cheaper_than_the_cheapest(seed, costs):
    one = random_scores(seed)
    p = expit(one.log_odds)

    def cost(threshold):
        (_, alarms), (misses, _) = metrics.confusion_matrix(one.is_positive, p > threshold)
        return costs.miss * misses + costs.alarm * alarms

    assert cost(one.cheapest(costs)) == pytest.approx(min(map(cost, [0, *np.unique(p)])))


def test_where_many_thresholds_tie_the_costs_decide():
    one = Scored(np.array([False, True]), np.array([-9.0, 9.0]))
    assert one.cheapest(Costs(4, 1)) == 0.2


def test_the_cancer_example():
    run = run_of("breast_cancer")
    counts = scored(run, "test").counts([0.5, 0.2])
    assert (counts.fn.tolist(), counts.fp.tolist()) == ([3, 1], [3, 7])
    assert baseline_accuracy(run, "test") == 90 / 143
    assert scored(run, "test").auc == pytest.approx(0.991405, abs=1e-6)


def test_a_cells_rows_are_those_of_the_table():
    run = run_of("breast_cancer", threshold=0.2)
    rows = cell_rows(run, ["test"], actual=0, predicted=1, against_rest=True)
    original = run.design.table.iloc[rows["row"] - 1]
    assert len(rows) == 7 and set(original["diagnosis"]) == {"benign"}
    np.testing.assert_allclose(rows["P(malignant)"], run.predict_proba(original)["malignant"])


@pytest.mark.parametrize("equal_rows", [False, True])
def test_calibration_equals_scikit_learns(equal_rows):
    one = random_scores(3)
    strategy = "quantile" if equal_rows else "uniform"
    expected = calibration_curve(one.is_positive, expit(one.log_odds), n_bins=10, strategy=strategy)
    bins = calibration(one, equal_rows)
    np.testing.assert_allclose([bins.observed, bins.predicted], expected)
    found = round(bins.observed[4] * bins.rows[4])
    interval = binomtest(found, int(bins.rows[4])).proportion_ci(method="wilson")
    np.testing.assert_allclose([bins.low[4], bins.high[4]], interval)


@pytest.mark.parametrize("name", ["chd", "iris"])
def test_log_loss_and_brier_equal_scikit_learns(name):
    run = run_of(name)
    labels, p = held_back(run)
    prior = np.tile(np.bincount(run.design.train.labels) / len(run.design.train.rows), (len(p), 1))
    scores = (metrics.log_loss, metrics.brier_score_loss)
    expected = [score(labels, guess) for score in scores for guess in (p, prior)]
    np.testing.assert_allclose(probability_scores(run, "test"), expected)


def test_the_class_report_equals_scikit_learns():
    run = run_of("wine", features=["alcohol", "ash"])
    (labels, p), report = held_back(run), class_report(run, "test")
    assert (report.matrix == metrics.confusion_matrix(labels, p.argmax(axis=1))).all()
    ours = {None: report.by_class.T, **dict(report.averages.iterrows())}
    for average, values in ours.items():
        expected = metrics.precision_recall_fscore_support(labels, p.argmax(1), average=average)
        auc = metrics.roc_auc_score(labels, p, multi_class="ovr", average=average)
        found = values.loc[["precision", "recall", "f1", "auc"]]
        np.testing.assert_allclose(found, [*expected[:3], auc])


def test_a_class_with_no_test_rows_is_undefined():
    table = pd.DataFrame({"x": np.arange(42.0), "y": ["a"] * 20 + ["b"] * 20 + ["c"] * 2})
    run = train(table, Settings(target="y", l2=0.01, test_share=0.1))
    report = class_report(run, "test")
    assert report.matrix[2].sum() == 0
    assert report.by_class.loc[2].isna().all()
    assert report.averages.loc["macro", "recall"] == report.by_class["recall"][:2].mean()
    assert np.isnan(scored(run, "test").counts(0.5).recall)
    assert np.isfinite(report.macro_roc[1]).all()


def test_only_an_unfinished_run_is_short_of_the_optimum():
    assert is_short_of_optimum(run_of("pets", solver="gd", epochs=20))
    assert not is_short_of_optimum(run_of("pets", solver="newton", epochs=30, tolerance=0))


def test_an_overflowed_run_is_refused_in_words():
    run = run_of("pets", solver="gd", epochs=3)
    run.history.betas[-1] = np.inf
    with pytest.raises(InputError, match="overflowed"):
        scored(run, "test")


@pytest.mark.parametrize("rows", [45, 103, 189, 250])
def test_equal_rows_tie_wherever_they_stand_in_the_table(rows):
    table = pd.DataFrame(
        np.random.default_rng(rows).integers(2, size=(rows, 6)), columns=[*"abcdey"]
    )
    run = train(table, Settings(target="y", test_share=0))
    exact = [math.fsum(row * run.beta[1:]) for row in run.design.train.features]
    labels = run.design.train.labels
    auc = pytest.approx(metrics.roc_auc_score(labels, exact))
    assert scored(run, "train").auc == score_rows(run.objective, run.beta, 0.5)["auc"] == auc
    assert measure(run.objective, run.beta[None], 1, 0.5).auc[0] == auc
