import re

import numpy as np
import pandas as pd
import pytest

from logitlab.pages.publishing.pictures import Budget, picture_of
from logitlab.pages.publishing.rows import READERS, disclosure, row_ranges
from logitlab.pages.state.cache import Cache
from logitlab.pages.state.files import File
from logitlab.pages.state.link import PAGES
from logitlab.pages.state.store import Store
from logitlab.pages.state.tables import Tables
from logitlab.pages.views import view_of, views_module
from tests.pages.linking import context_at, spec_at

RANDOM = np.random.default_rng(0)
TABLE = pd.DataFrame(RANDOM.normal(size=(900, 2)).round(6), columns=["a", "b"])
TABLE["y"] = (TABLE["a"] + RANDOM.normal(size=900) > 0).astype(int)
TABLE["name"] = [f"Patient {number}" for number in range(900)]
FILE = File.of("ward.csv", TABLE.to_csv(index=False).encode())
TABLES = Tables(Cache(50), Store(50).new_tab())
TABLES.own.pinned[FILE.id] = FILE
OWN = f"dataset=upload&file=ward.csv&table={FILE.id}&target=y&features=a,b&epochs=3"

# The panels that show no single row.
SUMMARIES = {
    "train": "gain landscape loss roc",
    "compare": "agreement coefficients distance diverging gain landscape notice rates right roc "
    "scores too_slow verdict",
    "evaluate": "calibration confusion folds gain lift precision_recall quality results roc scores "
    "split",
    "interpret": "case change drops fit forest goodness inflation l1 l1_choice meaning numbers "
    "observed overlap table tests working",
    "data": "balance columns correlation counts eigenvalues histograms shares",
}


def held_at(page, words):
    address = f"/{page}?{OWN}&{words}"
    context = context_at(address, TABLES)
    found = picture_of(context, view_of(context), Budget()).rows
    return [each for each in found if each.rows], spec_at(address, TABLES).panels[0]


def rows_with(values):
    return set(np.flatnonzero(np.isin(TABLE["a"], values)).tolist())


@pytest.mark.parametrize(
    ("page", "words", "columns"),
    [
        ("", "charts=frontier", "a b y"),
        ("compare", "charts=frontier", "a b y"),
        ("interpret", "tab=curve&feature=a&charts=curve", "a y"),
        ("data", "tab=pair", "a b y"),
    ],
)
def test_the_rows_named_are_those_whose_values_are_in_the_chart(page, words, columns):
    [held], chart = held_at(page, words)
    points = [trace["x"] for trace in chart.figure["data"] if trace["mode"] == "markers"]
    assert held.rows == rows_with(np.concatenate(points))
    assert held.columns == tuple(columns.split())


def test_the_rows_that_the_microscope_highlights_count_too():
    [held], chart = held_at("", "charts=frontier&microscope=true&solver=sgd&step=1&by=update")
    [plain], _ = held_at("", "charts=frontier")
    assert held.rows > plain.rows | rows_with(chart.marks[-1].x.frames)


def test_residuals_name_their_rows_and_list_every_column_of_one():
    [held], chart = held_at("interpret", "tab=residuals&charts=cooks")
    assert held.rows == {int(row) - 1 for row in chart.handles[0]}
    [listed], panel = held_at("interpret", "tab=residuals&charts=row")
    assert listed.rows == {int(re.search(r"Patient (\d+)", panel.html)[1])}
    assert "name" in listed.columns


def test_every_panel_is_known_to_hold_rows_or_only_summaries():
    for page in set(PAGES) - {"concepts", "lessons"}:
        names = set()
        for tab in set(getattr(views_module(page), "SECTIONS", [""])) - {"score", "classes"}:
            words = {"train": "microscope=true", "compare": "model1=features:a"}.get(page, "")
            for more in {"", words}:
                spec = spec_at(f"/{page}?{OWN}&tab={tab}&{more}".replace("tab=&", ""), TABLES)
                names |= {p.name for p in spec.panels if (page, p.name) not in READERS}
        assert names <= set(SUMMARIES[page].split())


def test_it_is_said_in_words():
    found, _ = held_at("interpret", "tab=residuals&charts=row&row=7")
    whole, where = disclosure({2: found, 5: found})
    assert whole.startswith("The file holds 1 of the 900 rows of “ward.csv”")
    assert where == "Scenes 2, 5: 1 row (7), with values or scores from a, b, y, name."
    assert row_ranges([0, 1, 2, 6, 8, 9], most=2) == "1–3, 7 and 2 more, up to 10"
