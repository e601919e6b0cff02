"""What users saved from the first release gives the same results.

That release made the files beside this one. Never make them again from a later one.
"""

import json
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

from logitlab.pages.lessons.library import find_lesson
from tests.pages.linking import context_at


def saved(name):
    return Path(__file__).with_name(f"first_release_{name}").read_text(encoding="utf-8")


RUNS = [json.loads(line) for line in saved("runs.jsonl").splitlines()]


def assert_same(run, old):
    assert (run.status, run.epochs) == (old["status"], old["epochs"])
    assert list(run.coefficients.index) == old["terms"]
    assert list(map(str, run.coefficients.columns)) == old["classes"]
    np.testing.assert_allclose(run.coefficients, old["coefficients"], rtol=1e-6, atol=1e-12)


@pytest.mark.parametrize("old", RUNS, ids=lambda old: old["link"])
def test_a_link_gives_the_same_run(old):
    assert_same(context_at(old["link"]).run(), old)


def test_an_exported_script_gives_the_same_run_and_scikit_learns_check_of_it():
    names = {}
    exec(saved("script.txt"), names)
    old = next(old for old in RUNS if "reference_class=Gentoo" in old["link"])
    assert_same(names["run"], old)
    theirs = names["run"].design.encoder.in_data_units(names["weights"]).T
    np.testing.assert_allclose(theirs, old["coefficients"], rtol=1e-4)


@pytest.mark.parametrize(
    ("name", "parts"),
    [
        ("lecture", [3, 2, 2, 2, 3, 3, 2, 1, 4, 4, 1, 3, 2, 2]),
        ("examples", [1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 2, 1]),
        ("failures", [2, 2, 2, 2, 2, 2]),
    ],
)
def test_a_built_in_lesson_keeps_the_numbers_that_links_name(name, parts):
    """New scenes go at the end, and new parts at the end of their scene."""
    counts = Counter(slide.scene for slide in find_lesson(name).slides)
    assert all(counts[scene] >= count for scene, count in enumerate(parts, 1))
