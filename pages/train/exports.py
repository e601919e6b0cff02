"""The run as files: a script that repeats it, and its history."""

import streamlit as st

from logitlab.core import export
from logitlab.pages.state.context import Context
from logitlab.pages.state.workspace import Workspace
from logitlab.pages.widgets.downloads import csv_button, file_button

from . import views


def buttons(work: Workspace) -> None:
    context = work.context
    train = views.train_context(context)
    run, loading = train.recorded.run, _loading(context)
    file_button(
        "Python script", "logitlab_run.py", "text/x-python", lambda: export.script(run, loading)
    )
    csv_button(
        "History (CSV)",
        "logitlab-history.csv",
        lambda: export.history_table(run, train.recorded.measures),
    )
    st.caption("For an offline page or an animation, open Save at the top right.")


def _loading(context: Context) -> str:
    if not (own := context.own):
        return export.built_in_loading(context.source)
    if own.options:
        return export.file_loading(own.dataset.title, own.options)
    return export.literal_loading(own.dataset.table)
