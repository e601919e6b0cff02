"""The Table section: bring a table, see it, and say what to predict."""

from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from logitlab.core import InputError
from logitlab.core.analysis.explore import TableProfile
from logitlab.core.data.labels import counted, listing
from logitlab.core.data.missing import GapsError
from logitlab.pages.state.workspace import Workspace
from logitlab.pages.widgets import controls
from logitlab.pages.widgets.downloads import csv_button
from logitlab.pages.widgets.text import plain

from . import upload
from .modelling import leakage_offer, model_controls
from .profiles import chosen_features, profile_of

SHOWN_CELLS = 60_000


def overview(work: Workspace) -> None:
    with st.container():
        upload.bring_table(work)
    dataset, (profile, scope) = work.dataset, profile_of(work.context)
    with st.container(gap="xsmall"):
        size = f"{counted(len(dataset.table), 'row')}, {counted(dataset.table.shape[1], 'column')}."
        with st.container(horizontal=True, vertical_alignment="center"):
            about = f"**{plain(dataset.title)}** · {size} {plain(dataset.description)}"
            st.markdown(about, width="content")
            upload.undo_button(work)
        if work.context.needs_target:
            upload.ask_for_target(work)
        if dataset.credit:
            st.caption(plain(dataset.credit))
        upload.how_it_was_read(work)
        leakage_offer(work, profile, scope)
    left, right = st.columns(2, gap="medium")
    with left:
        model_controls(work, profile)
    with right:
        _table(work, profile)
    with left:
        _usable_rows(work)


def _usable_rows(work: Workspace) -> None:
    """How many rows the model keeps, or why it cannot be trained."""
    try:
        design = work.results.design(work.settings)
    except InputError as error:
        st.error(plain(error), icon=":material/error:")
        if isinstance(error, GapsError):
            _offer_to_leave_out(work, error.features)
        return
    train, test = len(design.train.rows), len(design.test.rows)
    split = f"{train:,} to train on and {test:,} to test" if test else "all to train on"
    notes = [note for note in design.notes if note not in design.table.attrs.get("notes", ())]
    usable = counted(train + test, "individual" if design.has_counts else "usable row")
    st.caption("  \n".join(map(plain, [f"{usable}: {split}.", *notes])))


def _offer_to_leave_out(work: Workspace, names: tuple[str, ...]) -> None:
    features = chosen_features(profile_of(work.context)[0], work.settings)
    if kept := [name for name in features if name not in names]:
        leave_out = partial(work.change, features=kept, start=None)
        controls.button(plain(f"Leave out {listing(names)}"), leave_out)


def _table(work: Workspace, profile: TableProfile) -> None:
    table = profile.table
    shown = table.head(max(min(SHOWN_CELLS // table.shape[1], 2000), 20))
    shown = shown.set_axis(pd.RangeIndex(1, len(shown) + 1))
    formats: dict[Any, Any] = {
        index: st.column_config.NumberColumn(format=_number_format(column))
        for index, (_, column) in enumerate(shown.items(), start=1)
        if column.dtype.kind == "f"
    }
    st.dataframe(shown, height=318, row_height=28, placeholder="missing", column_config=formats)
    if len(shown) < len(table):
        st.caption(f"The first {len(shown):,} rows.")
    if work.context.source.dataset == "drawing":
        csv_button("Save the drawing", "drawing.csv", lambda: table)


def _number_format(column: pd.Series) -> str:
    """As typed, unless that is endless. Streamlit's own would show a small number as zero."""
    values = column.dropna()
    return "%.14g" if values.eq(values.round(8)).all() else "%.6g"
