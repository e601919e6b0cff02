"""The rows behind a clicked cell of a confusion matrix."""

from collections.abc import Sequence

import pandas as pd
import streamlit as st

from core import Run
from core.analysis.predictions import cell_rows
from core.data.labels import counted
from core.link import write_number
from pages.charts.evaluate.confusion import CELLS
from pages.charts.evaluate.distribution import side_names
from pages.charts.frames import class_titles
from pages.charts.subject import PART_WORDS

from ..downloads import csv_button
from ..player.component import Action
from ..text import plain

MAX_LISTED = 1000
_ASKED = "confusion cell"


def ask(action: Action) -> None:
    if action.name.startswith("cell:"):
        st.session_state[_ASKED] = action.name.split(":")[1:]


def answer(run: Run, parts: Sequence[str]) -> None:
    """In a dialog, so that the threshold cannot move on while its rows are on screen."""
    if _ASKED not in st.session_state:
        return
    first, second, *own_part = st.session_state.pop(_ASKED)
    actual, predicted, parts = int(first), int(second), own_part or parts
    if own_part:
        title, names = "Rows in this cell", [class_titles(run)[k] for k in (actual, predicted)]
    else:
        title = "{1}: {2}".format(*CELLS[actual, predicted]).capitalize()
        names = [side_names(run)[side] for side in (actual, predicted)]
    rows = cell_rows(run, parts, actual, predicted, against_rest=not own_part)
    kind = " and ".join(PART_WORDS[part] for part in parts)
    summary = f"{counted(len(rows), f'{kind} row')}: truly {names[0]}, called {names[1]}"
    if run.objective.loss.has_probabilities and not own_part:
        summary += f" at a threshold of {write_number(run.settings.threshold)}"
    st.dialog(title, width="large")(_list)(f"{summary}.", rows)


def _list(summary: str, rows: pd.DataFrame) -> None:
    cut = f" The first {MAX_LISTED:,} are listed." if len(rows) > MAX_LISTED else ""
    st.markdown(plain(summary + cut))
    if len(rows):
        st.dataframe(rows.head(MAX_LISTED), hide_index=True)
        csv_button("Download these rows", "rows.csv", lambda: rows)
