"""Cross-validation against scikit-learn's, of a pipeline on the same folds."""

import numpy as np
import pytest
from sklearn import model_selection
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from logitlab.core import InputError, LogisticClassifier, Settings, load_dataset
from logitlab.core.analysis.cross_validation import cross_validate
from logitlab.core.data.design import prepare
from tests.core.samples import drawn, scikit_learn, table_of


def validated(table, folds=10, on_progress=None, **keywords):
    settings = Settings(**{"target": "y", "test_share": 0} | keywords)
    return cross_validate(prepare(table, settings), settings, folds, on_progress)


def assert_equal_to_pipeline(table, settings, *steps):
    design = prepare(table, settings)
    rows = table.iloc[design.train.rows]
    scoring = {"accuracy": "accuracy", "log_loss": "neg_log_loss", "auc": "roc_auc_ovr"}
    expected = model_selection.cross_validate(
        make_pipeline(*steps),
        rows.drop(columns=settings.target),
        rows[settings.target],
        cv=model_selection.StratifiedKFold(10, shuffle=True, random_state=settings.seed),
        scoring=scoring,
    )
    scores = cross_validate(design, settings).scores
    for name in scoring:
        assert scores[name].to_numpy() == pytest.approx(np.abs(expected[f"test_{name}"]), abs=2e-6)


@pytest.mark.parametrize(("classes", "l1", "l2"), [(2, 0, 0), (3, 0, 0), (3, 0, 0.1), (2, 0.02, 0)])
def test_numbers(classes, l1, l2):
    x, y = drawn(200, 3, classes)
    settings = Settings(target="y", test_share=0, l1=l1, l2=l2, seed=3, positive=0)
    table = table_of(x * [1, 100, 0.01], y)
    assert_equal_to_pipeline(table, settings, StandardScaler(), scikit_learn(180, l1, l2))


def test_gaps_and_levels_are_learnt_inside_each_fold():
    x, y = drawn(200, 2)
    table = table_of(x, y).assign(colour=np.resize(["red", "green", "blue"], 200))
    table.loc[::7, "x0"] = np.nan
    columns = make_column_transformer(
        (SimpleImputer(), ["x0", "x1"]), (OneHotEncoder(drop="first"), ["colour"])
    )
    settings = Settings(target="y", test_share=0, l2=0.2, missing="fill")
    assert_equal_to_pipeline(table, settings, columns, StandardScaler(), scikit_learn(180, l2=0.2))


def test_only_the_training_rows_are_used():
    cancer = load_dataset("breast_cancer")
    model = LogisticClassifier(l2=cancer.settings.l2)
    assert_equal_to_pipeline(cancer.table, cancer.settings, StandardScaler(), model)


@pytest.mark.parametrize("count", [2, 3])
def test_a_class_with_fewer_rows_than_folds(count):
    x, y = drawn(60, 2)
    y[:count] = 2
    result = validated(table_of(x, y), l2=0.1, test_share=0.4)
    assert "fewer training rows of “2” than folds" in result.notes[0]
    assert result.scores.auc.isna().any()
    assert np.isfinite(result.scores[["accuracy", "log_loss"]]).all(axis=None)


def test_a_tiny_table_gets_fewer_folds():
    result = validated(table_of(np.arange(8.0), [0, 0, 1, 0, 1, 0, 1, 1]), l2=0.1)
    assert result.scores.rows.tolist() == [2] * 4
    assert "there are 4 folds" in result.notes[0]
    with pytest.raises(InputError, match="number of folds"):
        validated(table_of(*drawn()), folds=1)


def test_a_separated_fold_learns_nothing_from_the_fold_before():
    table = table_of(*drawn(40, 25))
    result = validated(table)
    assert "In 10 folds the classes are separated" in result.notes[0]
    assert result.scores.accuracy.mean() < 0.8


@pytest.mark.parametrize("loss", ["squared", "perceptron"])
def test_other_losses(loss):
    table = table_of(*drawn(strength=4))
    scores = validated(table, loss=loss, solver="gd", epochs=50).scores
    assert scores.accuracy.mean() == pytest.approx(
        validated(table).scores.accuracy.mean(), abs=0.06
    )
    assert scores.log_loss.isna().all() == (loss == "perceptron")


def test_progress_is_reported_and_can_abandon_the_work():
    shares = []
    validated(table_of(*drawn()), 4, shares.append)
    assert sorted(set(shares)) == [0, 0.25, 0.5, 0.75, 1]
    with pytest.raises(ZeroDivisionError):
        validated(table_of(*drawn()), 4, lambda share: 1 / (share - 0.5))


@pytest.mark.parametrize("classes", [2, 3])
def test_recall_and_f1_are_at_the_threshold(classes):
    x, y = drawn(200, 3, classes)
    model, suffix = scikit_learn(160), "_macro"
    if classes == 2:
        model, suffix = model_selection.FixedThresholdClassifier(model, threshold=0.3), ""
    folds = model_selection.StratifiedKFold(5, shuffle=True, random_state=0)
    scoring = {name: name + suffix for name in ("recall", "f1")}
    expected = model_selection.cross_validate(model, x, y, cv=folds, scoring=scoring)
    scores = validated(table_of(x, y), 5, threshold=0.3).scores
    for name in scoring:
        assert scores[name].to_numpy() == pytest.approx(expected[f"test_{name}"])
