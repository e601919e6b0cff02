"""The Draw section: every stroke makes the drawing the workspace's table."""

from collections.abc import Mapping

import streamlit as st

from logitlab.core import InputError, Settings
from logitlab.core.analysis.sketch_fit import SketchFit, fit_sketch
from logitlab.core.data.choices import fitted_to
from logitlab.core.data.sketch import BASES, MAX_CLASSES, PENALTY, Sketch
from logitlab.core.link import read_settings
from logitlab.core.ranges import Range
from logitlab.core.source import Source
from logitlab.pages.charts.spec import PlayerSpec
from logitlab.pages.player.component import Action, play
from logitlab.pages.state.cache import Cache, CacheScope
from logitlab.pages.state.workspace import Workspace

from .charts.sketch import sketch_spec

MOST_UNDONE = 50
PENS = Range(1, MAX_CLASSES)


def draw(work: Workspace) -> None:
    sketch, settings = _on_screen(work)

    def build() -> PlayerSpec:
        fit: SketchFit | str
        try:
            fit = fit_sketch(sketch, settings)
        except InputError as error:
            fit = str(error)
        return sketch_spec(sketch, fit, _pen(work), _history() not in ([], [sketch]))

    # Each stroke changes the picture, so there is nothing to keep.
    play("sheet", CacheScope(Cache(0)), build, on_action=lambda action: _act(work, action))


def begin(work: Workspace, words: Mapping[str, str]) -> None:
    """A blank sheet, with those of a link's settings that it can take."""
    blank = Sketch().dataset()
    settings = read_settings(words, blank.settings, work.messages)
    work.awaited = None
    _keep(work, Sketch(), settings.but(target=blank.settings.target, features=None, start=None))


def _history() -> list[Sketch]:
    """The drawing as it is now comes last."""
    return st.session_state.setdefault("sketches", [])


def _pen(work: Workspace) -> int:
    return int(work.view.number("pen", PENS, 1)) - 1


def _on_screen(work: Workspace) -> tuple[Sketch, Settings]:
    """The chosen dataset if it can be drawn on; else the last drawing, or a blank sheet."""
    if work.source.dataset == "drawing":
        return _history()[-1], work.settings
    if work.source.dataset in BASES:
        settings = work.settings
        if not settings.penalised and settings.loss != "perceptron":
            settings = settings.but(l2=PENALTY)
        return Sketch.over(work.dataset), settings.but(test_share=0)
    if _history():
        return _history()[-1], work.own_settings["drawing"]
    return Sketch(), Sketch().dataset().settings


def _act(work: Workspace, action: Action) -> None:
    (sketch, settings), (verb, _, what) = _on_screen(work), action.name.partition(" ")
    history = _history()
    if verb == "pen":
        work.view.set("pen", int(what) + 1)
    elif verb == "base":
        work.choose(Source(what))
    elif verb == "undo":
        if history and history[-1] == sketch:
            history.pop()
        _keep(work, history.pop() if history else Sketch(), settings)
    else:
        if verb == "clear":
            after = Sketch()
        elif action.handle is None:
            after = sketch.added(action.x, action.y, _pen(work))
        else:
            after = sketch.moved(action.handle, (action.x, action.y) if action.moved else None)
        if history[-1:] != [sketch]:
            history.append(sketch)
        _keep(work, after, settings)


def _keep(work: Workspace, sketch: Sketch, settings: Settings) -> None:
    history, dataset = _history(), sketch.dataset()
    history[:] = [*history[-MOST_UNDONE:], sketch]
    if settings.target not in dataset.table.columns:
        settings = settings.but(target=sketch.target, features=None, cut=None, one_vs_rest=())
    settings = fitted_to(dataset.table, settings)
    # Named outright, or a feature would be left out while its few points happen to agree.
    others = [name for name in dataset.table.columns if name != settings.target]
    work.adopt("drawing", dataset, settings.but(features=settings.features or others, start=None))
