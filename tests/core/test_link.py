from dataclasses import fields

import pytest
from hypothesis import given, settings
from hypothesis import strategies as some

from core import Settings, load_dataset, train
from core.link import WORDS, read_number, read_settings, read_source, write_words
from core.source import Source

BASE = load_dataset("breast_cancer").settings
NAMES = some.text(min_size=1, max_size=6) | some.sampled_from(["true", "a,b", '"', " x", "1"])
LISTS = some.lists(NAMES, min_size=1, max_size=3)


def test_every_setting_has_a_word():
    assert WORDS.keys() == {field.name for field in fields(Settings)}


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    some.builds(
        Settings,
        target=NAMES,
        features=some.none() | LISTS,
        standardize=some.booleans() | LISTS,
        reference_levels=some.dictionaries(NAMES, NAMES, max_size=2),
        cut=some.none() | some.floats(-1e20, 1e20),
        solver=some.sampled_from(["gd", "adam"]),
        learning_rate=some.floats(1e-12, 1e6),
        l2=some.floats(0, 10),
        shuffle=some.booleans(),
        start=some.none() | some.lists(some.floats(-1e25, 1e25), min_size=1, max_size=3),
        changes=some.lists(
            some.tuples(some.integers(1, 99), some.just("sgd"), some.floats(0.1, 1)), max_size=3
        ),
    )
)
def test_settings_survive_a_link(chosen):
    problems = []
    assert (
        read_settings(write_words(Source("breast_cancer"), chosen, BASE), BASE, problems) == chosen
    )
    assert problems == []


def test_a_bad_word_gets_its_default_and_the_others_stand():
    problems = []
    words = {"loss": "squared", "solver": "SGD", "epochs": "0", "l1": "x", "learning_rate": "0,5"}
    assert read_settings(words, BASE, problems) == BASE.but(solver="sgd", loss="squared")
    assert [problem.split()[2] for problem in problems] == ["l1=x", "epochs=0"]


def test_a_bad_source_gets_its_default():
    problems = []
    assert read_source({"dataset": "nope", "size": "50", "noise": "1"}, problems) == Source(
        "pets", (("size", 50),)
    )
    assert len(problems) == 2


@pytest.mark.parametrize(
    ("text", "whole", "value"), [("0,5", False, 0.5), ("10,000", True, 1e4), ("1e-3", False, 0.001)]
)
def test_numbers_as_people_type_them(text, whole, value):
    assert read_number(text, whole) == value


# A link names only what differs from a dataset's starting settings. If one of these changes,
# links that users have saved show another run.
@pytest.mark.parametrize(
    ("dataset", "objective_after_three_epochs"),
    [
        ("pets", 0.4934460118),
        ("chd", 0.6354705458),
        ("breast_cancer", 0.1781710789),
        ("credit_default", 0.4474954794),
        ("penguins", 0.4304703233),
        ("iris", 0.5465289684),
        ("wine", 0.2765601524),
        ("digits", 0.8575456369),
        ("blobs", 0.4190970083),
        ("moons", 0.3709070864),
        ("circles", 0.5209748771),
        ("xor", 0.5537273654),
    ],
)
def test_saved_links_keep_their_meaning(dataset, objective_after_three_epochs):
    words = {"dataset": dataset, "solver": "gd", "learning_rate": "0.5", "epochs": "3"}
    loaded = load_dataset(read_source(words, []).dataset)
    run = train(loaded.table, read_settings(words, loaded.settings, []))
    assert run.values[-1] == pytest.approx(objective_after_three_epochs, abs=1e-9)
