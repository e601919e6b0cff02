"""Compare: which solver, and which learning rate?"""

import streamlit as st

from logitlab.pages.state.workspace import Workspace
from logitlab.pages.widgets import controls

from . import sections
from .field import RUN_WORDS

WORDS = ("tab", "race", "against", "trial_epochs", *RUN_WORDS.values())
ANY_SOLVER = True  # so the sidebar offers every solver's settings
SECTIONS = {
    "race": ("Race", sections.race),
    "sweep": ("Rate sweep", sections.rates),
    "peer": ("scikit-learn", sections.peer),
}


def show(work: Workspace) -> None:
    bar = st.container(horizontal=True, vertical_alignment="center")
    with bar:
        tab = controls.tabs({word: title for word, (title, _) in SECTIONS.items()})
    SECTIONS[tab][1](work, bar)
