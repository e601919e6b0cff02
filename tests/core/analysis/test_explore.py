import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.stats import binomtest
from sklearn.decomposition import PCA
from sklearn.preprocessing import scale

from logitlab.core import Settings, load_dataset
from logitlab.core.analysis.correlation import correlate
from logitlab.core.analysis.explore import TableProfile, histogram, scatter
from logitlab.core.data.columns import left_out_columns


def profile(table, **settings):
    return TableProfile.of(
        table, Settings(**{"target": table.columns[-1]} | settings), left_out_columns(table)
    )


def test_correlations_and_components_of_the_cancer_data():
    table = load_dataset("breast_cancer").table
    found, features = correlate(profile(table)), table.drop(columns="diagnosis")
    assert found.matrix == approx(features.corr().to_numpy(), abs=1e-12)
    pca = PCA().fit(scale(features))
    assert found.eigenvalues == approx(30 * pca.explained_variance_ratio_)
    assert found.scores == approx(pca.transform(scale(features))[:, :2], abs=1e-8)
    assert found.closest_pairs(1)[0][:2] == ("mean radius", "mean perimeter")


def test_correlations_with_gaps_levels_a_constant_and_a_large_offset():
    rng = np.random.default_rng(0)
    x = rng.normal(size=20_000)
    table = pd.DataFrame({"x": x + 1e9, "g": np.where(x > 0, "b", "a"), "same": 0.1, "y": x > 1})
    table.loc[::7, "g"] = None
    found = correlate(profile(table, features=["x", "g", "same"]))
    full = table.dropna()
    assert (found.names, found.rows) == (["x", "g=b"], len(full))
    assert found.matrix[0, 1] == approx(np.corrcoef(full.x - 1e9, full.g == "b")[0, 1])


@pytest.mark.parametrize("stretch", [1e-9, 1, 1e12])
def test_histograms_count_as_numpy_does(stretch):
    table = load_dataset("pets").table.assign(weight=lambda rows: stretch * rows.weight)
    found = histogram(profile(table), "weight", 12)
    for counts, (_, rows) in zip(found.counts, table.groupby("species"), strict=True):
        assert counts.tolist() == np.histogram(rows.weight, found.edges)[0].tolist()
    assert found.counts.sum() == len(table)


def test_a_value_on_an_edge_goes_to_the_bin_above():
    table = pd.DataFrame({"x": np.arange(11) / 10, "y": 1})
    assert histogram(profile(table), "x", 10).counts.tolist() == [[1] * 9 + [2]]


def test_shares_have_wilsons_interval():
    found = histogram(profile(load_dataset("chd").table, target="chd"), "age", 10)
    share, low, high = (values[1] for values in found.shares())
    for index, (healthy, ill) in enumerate(found.counts.T):
        wilson = binomtest(ill, healthy + ill).proportion_ci(method="wilson")
        assert (share[index], low[index], high[index]) == approx((ill / (healthy + ill), *wilson))


def test_rare_levels_are_pooled():
    table = pd.DataFrame({"g": [*"abcdefghijk" * 2, *"wxyz", None], "y": 1})
    found = histogram(profile(table), "g", 10)
    assert (found.levels[-1], found.counts.tolist()) == ("4 others", [[2] * 11 + [4]])


def test_the_positive_class_comes_last_and_unlabelled_rows_are_not_drawn():
    table = pd.DataFrame({"a": range(4), "b": [1, 5, None, 2], "y": ["no", "yes", "yes", None]})
    seen = profile(table, positive="no")
    assert (seen.classes, seen.class_sizes().tolist()) == (["yes", "no"], [2, 1])
    assert scatter(seen, "a", "b").labels.tolist() == [1, 0]
