"""The run as files: a page that plays it, a script that repeats it, and its history."""

import streamlit as st

from logitlab.core import export
from logitlab.pages.charts.readout import solvers_used
from logitlab.pages.data.upload import file_in_use
from logitlab.pages.player.offline import offline_page
from logitlab.pages.state.workspace import Workspace
from logitlab.pages.widgets.downloads import csv_button, file_button

from .charts.training import Stage, training_spec


def buttons(work: Workspace, stage: Stage) -> None:
    run, loading = stage.kept.run, _loading(work)
    title = f"{work.dataset.title}: {solvers_used(run)}"
    file_button(
        "Offline player (HTML)",
        "logitlab-run.html",
        "text/html",
        lambda: offline_page(title, training_spec(stage, stage.kept)),
    )
    file_button(
        "Python script", "logitlab_run.py", "text/x-python", lambda: export.script(run, loading)
    )
    csv_button(
        "History (CSV)",
        "logitlab-history.csv",
        lambda: export.history_table(run, stage.kept.measures),
    )
    st.caption("For a picture, point at a chart and choose PNG or SVG.")


def _loading(work: Workspace) -> str:
    if work.source.dataset == "upload" and (file := file_in_use()):
        return export.file_loading(file.name, file.options)
    if work.source.is_own:
        return export.literal_loading(work.dataset.table)
    return export.built_in_loading(work.source)
