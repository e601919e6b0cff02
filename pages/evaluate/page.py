"""Evaluate: how good is the model?"""

import streamlit as st

from logitlab.pages.state.workspace import Workspace
from logitlab.pages.train import context as staging
from logitlab.pages.widgets import controls

from . import sections

WORDS = (
    *("tab", "rows", "shares", "miss_cost", "alarm_cost"),
    *("equal_rows", "folds", "metric", "scaling"),
)
SECTIONS = {
    "classes": ("All classes", sections.classes),
    "threshold": ("Threshold", sections.threshold),
    "calibration": ("Calibration", sections.calibration),
    "folds": ("Cross-validation", sections.folds),
}


def show(work: Workspace) -> None:
    run = work.run()
    titles = {word: title for word, (title, _) in SECTIONS.items()}
    if run.objective.classes == 2:
        del titles["classes"]
    if not work.presenting:
        with st.sidebar:
            staging.positive_control(work, run)
    bar = st.container(horizontal=True, vertical_alignment="center")
    with bar:
        _, section = SECTIONS[controls.tabs(titles)]
    section(work, run, bar)
