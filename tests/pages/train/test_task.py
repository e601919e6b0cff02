"""The line that says what is being learnt."""

import pytest

from tests.pages.linking import spec_at


@pytest.mark.parametrize(
    ("dataset", "words"),
    [
        ("pets", "tell dog from cat by weight and budget"),
        ("chd", "predict chd from age"),
        ("iris", "tell setosa, versicolor and virginica apart by 4 features"),
        ("breast_cancer", "tell malignant from benign by 30 features"),
    ],
)
def test_it_names_the_classes_and_features(dataset, words):
    assert f"<b>Learning to {words}</b>" in spec_at(f"/?dataset={dataset}&epochs=2").title_html


def test_a_scene_keeps_its_own_title():
    assert spec_at("/?lesson=lecture&dataset=pets&epochs=2").title_html == ""
