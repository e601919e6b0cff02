"""Compare: which model, which solver, and which learning rate?"""

from functools import partial

import streamlit as st

from logitlab.pages.player.component import play
from logitlab.pages.state.kept import kept_models
from logitlab.pages.state.link import KEPT_PARAMS
from logitlab.pages.state.workspace import Workspace
from logitlab.pages.views import Action
from logitlab.pages.widgets import controls

from . import editor, views
from .racers import racers_of

ANY_SOLVER = True  # so the sidebar offers every solver's settings


def render(work: Workspace) -> None:
    context = work.context
    section = views.section_of(context)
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
    elif not work.presenting:
        with st.sidebar:
            controls.option("Folds", "folds", help="How many parts to deal the rows into.")
    play(work, view, partial(_act, work))


def _act(work: Workspace, action: Action) -> None:
    """A click on a kept model's button."""
    verb, _, number = action.name.partition(":")
    for each, settings in kept_models(work.context).items():
        if (verb, number) == ("use", str(each)):
            work.results.problem(settings)  # refuses one that does not fit the table
            work.use_model(work.context.words_for(settings))
        elif (verb, number) == ("remove", str(each)):
            work.set(tab="models", **{KEPT_PARAMS[each - 1]: None})
