"""One click from a model that cannot answer a question to one that can."""

import streamlit as st

from logitlab.core import Run
from logitlab.core.model.losses import LOSSES
from logitlab.core.training.diagnosis import Cure
from logitlab.pages.charts.spec import PlayerSpec, Text
from logitlab.pages.charts.subject import notice_html
from logitlab.pages.player.component import Action, play
from logitlab.pages.state.results import shared_scope
from logitlab.pages.state.workspace import Workspace

from .text import plain

USE_CROSS_ENTROPY = Cure("Use cross-entropy", {"loss": "cross_entropy"})


def apply_cure(work: Workspace, action: Action, cure: Cure | None) -> None:
    if action.name == "cure" and cure:
        work.change(**cure.changes)


def warn_of_outcome(work: Workspace, run: Run) -> None:
    """For a section with no player: why the run did not converge, and the button for its cure."""
    if run.status == "converged":
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        st.warning(plain(run.diagnosis.explanation), icon=":material/warning:")
        if cure := run.diagnosis.cure:

            def apply() -> None:
                with work.reporting():
                    work.change(**cure.changes)

            st.button(plain(cure.label), on_click=apply)


def needs_probabilities(work: Workspace, verb: str) -> bool:
    """If the model has none, says so in place of the section."""
    if LOSSES[work.settings.loss].has_probabilities:
        return False
    why = f"A perceptron answers only yes or no, so it has no probabilities to {verb}."
    panel = Text(name="notice", title="No probabilities", html=notice_html(why, USE_CROSS_ENTROPY))
    play(
        "no-probabilities",
        shared_scope(),
        lambda: PlayerSpec([panel], row_height=9),
        variant=verb,
        on_action=lambda action: apply_cure(work, action, USE_CROSS_ENTROPY),
    )
    return True
