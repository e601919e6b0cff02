"""Compare: which solver, and which learning rate?"""

import streamlit as st

from logitlab.pages.player.component import play
from logitlab.pages.state.workspace import Workspace
from logitlab.pages.widgets import controls

from . import editor, views
from .racers import racers_of

ANY_SOLVER = True  # so the sidebar offers every solver's settings


def render(work: Workspace) -> None:
    context = work.context
    section = context.params.section(views.SECTIONS)
    bar, below = st.container(horizontal=True, vertical_alignment="center"), st.container()
    with bar:
        controls.tabs()
    view = section(context)
    if section is views.race and not work.presenting:
        racers = racers_of(context)
        with bar:
            editor.line_up_menu(work, racers)
            controls.option("Count in", "against", segmented=True, replays=True)
            is_editing = context.params.flag("edit")
            controls.option("Edit runs", "edit")
        if is_editing:
            with below:
                editor.rows(work, racers)
    elif section is views.rates and not work.presenting:
        with bar:
            controls.option(
                "Epochs at each rate",
                "trial_epochs",
                replays=True,
                step=50,
                width=150,
                label_visibility="collapsed",
            )
            st.caption("epochs at each rate", width="content")
    play(work, view)
