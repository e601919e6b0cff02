"""Interpret: what does the model mean?"""

import streamlit as st

from logitlab.core import Run
from logitlab.pages.state.workspace import Workspace
from logitlab.pages.train import context as staging
from logitlab.pages.widgets import controls

from . import sections

WORDS = ("tab", "feature", "case", "penalty", "l1_strength", "l2_strength")
SECTIONS = {
    "coefficients": ("Coefficients", sections.coefficients),
    "curve": ("Probability curve", sections.curve),
    "what_if": ("What if", sections.what_if),
    "paths": ("Penalty paths", sections.paths),
    "score": ("Score a file", sections.predict),
}


def show(work: Workspace) -> None:
    run = work.run()
    if not work.presenting:
        with st.sidebar:
            staging.positive_control(work, run)
            if run.objective.classes > 2:
                _reference_control(work, run)
    bar = st.container(horizontal=True, vertical_alignment="center")
    with bar:
        tab = controls.tabs({word: title for word, (title, _) in SECTIONS.items()})
    SECTIONS[tab][1](work, run, bar)


def _reference_control(work: Workspace, run: Run) -> None:
    names = run.design.class_names
    st.selectbox(
        "Reference class",
        names,
        help="The class that the others' odds are measured against. It changes the coefficients "
        "that are reported, and none of the probabilities.",
        **controls.bound(
            "reference_class", names[run.reference], lambda name: work.change(reference_class=name)
        ),
    )
