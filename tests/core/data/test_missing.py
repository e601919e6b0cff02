import numpy as np
import pandas as pd
import pytest

from logitlab.core import InputError, Settings, train
from logitlab.core.data.proposal import propose

RNG = np.random.default_rng(0)
TABLE = pd.DataFrame(RNG.normal(size=(60, 3)), columns=["age", "lab", "scan"]).assign(y=[0, 1] * 30)
ROW = TABLE.index


@pytest.mark.parametrize(
    ("gaps", "named"),
    [
        ({"lab": TABLE.y == 0, "age": ROW == 2}, "“lab”"),
        ({"lab": (TABLE.y == 0) & (ROW > 0)}, "“lab”"),
        ({"lab": ROW % 4 == 0, "scan": ROW % 4 == 2}, "“lab”"),
        ({"lab": TABLE.y == 0, "scan": TABLE.y == 0}, "“lab” and “scan”"),
        ({"lab": TABLE.y == 0, "scan": TABLE.y == 1}, "“lab” and “scan”"),
    ],
)
def test_the_feature_that_empties_a_class_is_named(gaps, named):
    table = TABLE.assign(**{name: TABLE[name].mask(where) for name, where in gaps.items()})
    settings = propose(table).settings()
    with pytest.raises(InputError, match=f"^Gaps in {named} leave"):
        train(table, settings)
    others = [name for name in settings.features if name not in named]
    assert train(table, settings.but(features=others)).status == "converged"


def test_one_of_three_classes_is_left_out_with_its_cause():
    table = TABLE.assign(y=list("abc") * 20, lab=TABLE.lab.mask(ROW % 3 == 2))
    notes = train(table, Settings(target="y")).notes
    assert "The class “c” is left out: each of its rows has a gap in “lab”." in notes
