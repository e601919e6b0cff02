import numpy as np
import pytest
from pytest import approx
from sklearn.linear_model import LogisticRegression

from logitlab.core import InputError, load_dataset
from logitlab.core.analysis.sketch_fit import fit_sketch
from logitlab.core.data.sketch import BASES, MAX_POINTS, PENALTY, Point, Sketch

SETTINGS = Sketch().dataset().settings


def test_points_are_added_moved_and_removed():
    sketch = Sketch().added(1.23456, 2, 0).added(3, 4, 1)
    assert sketch.moved((3, 4), (99, -1)).points == (Point(1.23, 2, 0), Point(5.6, -1, 1))
    assert sketch.moved((1.23, 2), None).points == (Point(3, 4, 1),)
    assert sketch.moved((0, 0), None) == sketch


def test_a_full_drawing_takes_no_more():
    with pytest.raises(InputError, match="at most"):
        Sketch(points=(Point(0, 0, 0),) * MAX_POINTS).added(1, 1, 1)


@pytest.mark.parametrize("name", BASES)
def test_a_base_keeps_its_rows_and_offers_four_classes(name):
    dataset = load_dataset(name)
    sketch = Sketch.over(dataset)
    assert sketch.dataset().table.to_dict() == dataset.table.to_dict()
    assert len(set(sketch.classes)) == 4


def test_the_frontier_is_scikit_learns():
    sketch = Sketch.over(load_dataset("blobs"))
    fit = fit_sketch(sketch, SETTINGS.but(standardize=False))
    x, y, labels = sketch.columns()
    model = LogisticRegression(C=1 / (len(x) * PENALTY), tol=1e-10).fit(np.c_[x, y], labels)
    corners = [(a, b) for a in fit.axes[0].span for b in fit.axes[1].span]
    assert fit.node_scores == approx(model.decision_function(corners), abs=1e-4)
    assert fit.wrong.tolist() == (model.predict(np.c_[x, y]) != labels).tolist()


@pytest.mark.parametrize("degree", [1, 3])
@pytest.mark.parametrize("count", [2, 3, 4])
def test_one_point_of_each_class_is_enough(count, degree):
    points = (Point(-2, 0, 3), Point(2, 0, 1), Point(0, 3, 0), Point(0, -3, 2))[:count]
    fit = fit_sketch(Sketch(points=points), SETTINGS.but(degree=degree))
    assert fit.classes == sorted(point.label for point in points)
    assert not fit.wrong.any() and not fit.separated
    assert fit_sketch(Sketch(points=points), SETTINGS.but(degree=degree, l2=0)).separated
