"""The Table section: bring a table, see it, and say what to predict."""

from typing import Any

import pandas as pd
import streamlit as st

from logitlab.core import InputError
from logitlab.core.analysis.explore import TableProfile
from logitlab.core.data.labels import counted
from logitlab.pages.charts.spec import PlayerSpec
from logitlab.pages.player.component import play
from logitlab.pages.state.workspace import Workspace
from logitlab.pages.widgets.downloads import csv_button
from logitlab.pages.widgets.text import plain

from . import upload
from .charts.explore import balance_chart, columns_panel
from .modelling import chosen, leakage_offer, model_controls
from .profiles import profile_of

SHOWN_CELLS = 60_000


def overview(work: Workspace) -> None:
    if work.presenting:
        return _summary(work, _check(work)[0])
    with st.container():
        upload.bring_table(work)
    dataset, (profile, scope) = work.dataset, profile_of(work)
    with st.container(gap="xsmall"):
        size = f"{counted(len(dataset.table), 'row')}, {counted(dataset.table.shape[1], 'column')}."
        st.markdown(f"**{plain(dataset.title)}** · {size} {plain(dataset.description)}")
        if dataset.credit:
            st.caption(plain(dataset.credit))
        upload.how_it_was_read(work)
        leakage_offer(work, profile, scope)
    left, right = st.columns(2, gap="medium")
    with left:
        model_controls(work, profile)
    with right:
        _table(work, profile)
    used, notes, error = _check(work)
    with left:
        if error:
            st.error(plain(error), icon=":material/error:")
        if notes:
            st.caption("  \n".join(map(plain, notes)))
    return _summary(work, used)


def _check(work: Workspace) -> tuple[list[str], list[str], str]:
    """The features that the model keeps and notes on its rows, or why it cannot be trained."""
    try:
        design = work.results.design(work.settings)
    except InputError as error:
        return chosen(profile_of(work)[0], work.settings), [], str(error)
    train, test = len(design.train.rows), len(design.test.rows)
    split = f"{train:,} to train on and {test:,} to test" if test else "all to train on"
    notes = [note for note in design.notes if note not in design.table.attrs.get("notes", ())]
    used = [feature.name for feature in design.encoder.features]
    return used, [f"{counted(train + test, 'usable row')}: {split}.", *notes], ""


def _table(work: Workspace, profile: TableProfile) -> None:
    table = profile.table
    shown = table.head(max(min(SHOWN_CELLS // table.shape[1], 2000), 20))
    shown = shown.set_axis(pd.RangeIndex(1, len(shown) + 1))
    formats: dict[Any, Any] = {
        place: st.column_config.NumberColumn(format=_number_format(column))
        for place, (_, column) in enumerate(shown.items(), start=1)
        if column.dtype.kind == "f"
    }
    st.dataframe(shown, height=318, row_height=28, placeholder="missing", column_config=formats)
    if len(shown) < len(table):
        st.caption(f"The first {len(shown):,} rows.")
    if work.source.dataset == "drawing":
        csv_button("Save the drawing", "drawing.csv", lambda: table)


def _number_format(column: pd.Series) -> str:
    """As typed, unless that is endless. Streamlit's own would show a small number as zero."""
    values = column.dropna()
    return "%.14g" if values.eq(values.round(8)).all() else "%.6g"


def _summary(work: Workspace, used: list[str]) -> None:
    profile, scope = profile_of(work)

    def build() -> PlayerSpec:
        gaps = {name: len(column) - int(column.count()) for name, column in profile.table.items()}
        lines = max(min(len(gaps), 14) + 3, min(len(profile.classes), 32) + 4)
        panels = [balance_chart(profile), columns_panel(profile, gaps, used)]  # type: ignore[arg-type]
        return PlayerSpec(panels, row_height=max(1.7 * lines, 12))  # type: ignore[arg-type]

    play("summary", scope, build, variant=tuple(used))
