"""Evaluate: how good is the model?"""

import streamlit as st

from pages.widgets import controls, staging
from pages.widgets.evaluate import sections
from pages.widgets.workspace import Workspace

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
