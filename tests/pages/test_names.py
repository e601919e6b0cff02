"""Users' names in specs, wide models, and the axes of a run that overflows."""

import re

import numpy as np

from logitlab.pages.charts.names import axis_text, isolate, isolate_quoted, literal, shorten
from tests.pages.linking import spec_at

HEBREW = "גיל"


def panels_at(address):
    return {panel.name: panel for panel in spec_at(address).panels}


def test_only_right_to_left_names_are_isolated():
    assert (isolate("age"), shorten("Größe")) == ("age", "Größe")
    assert isolate(HEBREW) == shorten(HEBREW) == f"\u2068{HEBREW}\u2069"
    assert isolate_quoted(f"y ~ `{HEBREW}` + `a b`") == f"y ~ \u2068`{HEBREW}`\u2069 + `a b`"
    assert isolate("\u202eage") == "age"


def test_long_names_reach_the_player_whole_and_as_text():
    name = "<b>How many hours do you spend studying per week?"
    assert name in shorten(name, 20)
    assert axis_text(shorten(name, 20)) == literal(name) == "&lt;b&gt;" + name[3:]
    huge = {isolate("x" * 500 + end) for end in "ab"}
    assert len(huge) == 2 and max(map(len, huge)) == 300


def test_a_wide_model_leads_with_its_strongest_effects():
    panels = panels_at("/interpret?dataset=breast_cancer")
    forest = panels["forest"].figure
    sizes = np.abs(np.log(forest["data"][0]["x"])).tolist()
    assert len(sizes) == 10 and sizes == sorted(sizes, reverse=True)
    leading = re.findall("<strong>(.*?)</strong>", panels["meaning"].html.partition("<details>")[0])
    assert leading == [tick.split(",")[0] for tick in forest["layout"]["yaxis"]["ticktext"][:4]]


def test_an_overflowing_run_has_readable_axes():
    panels = panels_at("/?dataset=credit_default&solver=gd&learning_rate=1e6&l2=1e6&epochs=50")
    for name in ("sigmoid", "frontier"):
        assert np.abs(panels[name].figure["layout"]["xaxis"]["range"]).max() <= 1000
    assert panels["loss"].note.startswith("Overflows in epoch")
