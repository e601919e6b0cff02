import numpy as np
import pandas as pd
import pytest

from logitlab.core import Settings, load_dataset, train
from logitlab.core.data.outliers import find_outliers

AGES = list(range(20, 70)) * 2


@pytest.mark.parametrize(
    ("values", "found"),
    [
        ([*AGES, 999, 999, 999, 999, None], [(999, 4)]),
        ([*AGES, 998, 999, -99], [(-99, 1), (998, 1), (999, 1)]),
        ([*AGES, -9, -9], [(-9, 2)]),
        ([*AGES, 4500.5], [(4500.5, 1)]),
        ([1, 2, 3, 4, 5] * 9 + [99] * 20, [(99, 20)]),
        ([0, 1] * 20 + [9], [(9, 1)]),
        ([*AGES * 1000, 999], [(999, 1)]),
        ([*AGES, 99], []),
        ([0, 1, 2, 3] * 9 + [9], []),
        ([0] * 50 + [1, 500], []),
        ([0, 999] * 9, []),
        ([1, 2] + [999] * 9, []),
        ([np.nan, np.inf], []),
        (["a", "999"], []),
    ],
)
def test_far_values(values, found):
    assert find_outliers(pd.DataFrame({"x": values})) == [("x", *each) for each in found]


def test_honest_skew_is_seldom_flagged():
    rng = np.random.default_rng(0)
    assert len(find_outliers(pd.DataFrame(rng.lognormal(0, 1, (200, 300))))) <= 3


def test_the_run_points_it_out_and_keeps_the_rows():
    table = load_dataset("chd").table.copy()
    table.loc[[3, 40], "age"] = 999
    run = train(table, Settings(target="chd", test_share=0))
    assert len(run.design.train.rows) == 100
    assert "999 in “age” (2 rows)" in run.notes[-1]
