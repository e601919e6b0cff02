"""Data: bring a table or draw one, say what to predict, and look at it."""

import streamlit as st

from logitlab.pages.state.workspace import Workspace
from logitlab.pages.widgets import controls
from logitlab.pages.widgets.navigation import go_to_page

from . import drawing, exploring
from .overview import overview

WORDS = ("tab", "x", "y", "bins", "first", "pen")
SECTIONS = {
    "table": ("Table", overview),
    "histograms": ("Histograms", exploring.histograms),
    "correlations": ("Correlations", exploring.correlations),
    "components": ("Components", exploring.components),
    "pair": ("Two features", exploring.pair),
    "shares": ("Outcome by bins", exploring.shares),
    "draw": ("Draw", drawing.draw),
}


def show(work: Workspace) -> None:
    with st.container(horizontal=True, horizontal_alignment="distribute"):
        tab = controls.tabs({word: title for word, (title, _) in SECTIONS.items()})
        if not work.presenting and st.button("Train", type="primary", icon=":material/play_arrow:"):
            go_to_page("train")
    SECTIONS[tab][1](work)
