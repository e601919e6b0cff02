"""The run as files: a script that repeats it, and its history."""

import streamlit as st

from logitlab.core import export
from logitlab.pages.state.workspace import Workspace
from logitlab.pages.widgets.downloads import csv_button, file_button

from . import views
from .loading import loading_code


def buttons(work: Workspace) -> None:
    context = work.context
    train = views.train_context(context)
    run, loading = train.recorded.run, loading_code(context)
    file_button(
        "Python script", "logitlab_run.py", "text/x-python", lambda: export.script(run, loading)
    )
    csv_button(
        "History (CSV)",
        "logitlab-history.csv",
        lambda: export.history_table(run, train.recorded.measures),
    )
    st.caption("For an offline page or an animation, open Save at the top right.")
