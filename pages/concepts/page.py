"""Concepts: small explorers, and the derivation."""

from logitlab.pages.player.component import play
from logitlab.pages.state.workspace import Workspace
from logitlab.pages.views import Action
from logitlab.pages.widgets import controls

from . import derivation, views


def render(work: Workspace) -> None:
    def hand_over(action: Action) -> None:
        work.set(finish=action.name == "finish" or None)
        work.replay()

    view = views.view(work.context)
    controls.tabs()
    if view:
        play(work, view, hand_over)
    else:
        derivation.draw()
