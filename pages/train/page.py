"""Train: watch the model learn."""

import streamlit as st

from logitlab.core import Run
from logitlab.core.lazy import imported
from logitlab.core.training.stepping import Position
from logitlab.pages.charts.loss import plotted_loss, previous_run
from logitlab.pages.charts.spec import Overlay, PlayerSpec
from logitlab.pages.player.component import Action, play
from logitlab.pages.state.workspace import Workspace
from logitlab.pages.widgets import controls, sidebar
from logitlab.pages.widgets.remedies import apply_cure
from logitlab.pages.widgets.text import plain

from . import context as staging
from . import microscope
from .charts.training import Stage, training_spec

WORDS = ("log_epochs", "log_loss", "plane", "x", "y", "microscope")


def show(work: Workspace) -> None:
    run = work.run()
    through = staging.chosen_slice(work, run)
    options = {word: work.view.flag(word) for word in ("log_epochs", "log_loss", "microscope")}
    # In a lecture, the outcome would answer the room's question for it.
    options["outcome"] = not (work.presenting and work.bookmark)
    stage = staging.stage_of(work, run, through, **options)
    if not work.presenting:
        with st.sidebar:
            _side_controls(work, stage)
    if st.session_state.pop("source wanted", False):
        microscope.show_source(run, work.step.epoch if work.step else 0)

    def replay(step: Position, by_update: bool) -> PlayerSpec:
        return training_spec(stage, staging.frames_round(stage.kept, step, by_update))

    def act(action: Action) -> None:
        apply_cure(work, action, run.diagnosis.cure)
        if action.name == "start":
            microscope.start_at(work, stage.land, action.x, action.y)
        elif action.name == "alternative" and run.diagnosis.alternative:
            work.change(**run.diagnosis.alternative.changes)
        elif action.name == "source":
            st.session_state["source wanted"] = True

    scope = work.run_scope()
    play(
        "train",
        scope,
        lambda: training_spec(stage, stage.kept),
        variant=(run.positive, run.reference, run.settings.threshold, through, *options.values()),
        restart=scope.path,
        replay=replay,
        overlays=_previous_loss(work, stage),
        on_action=act,
    )


def _side_controls(work: Workspace, stage: Stage) -> None:
    run = stage.kept.run
    sidebar.section("Charts", lambda: _chart_controls(work, run))
    sidebar.section("Take it home", lambda: _take_home(work, stage))
    microscope.switch(work)
    if run.objective.classes > 2:
        staging.positive_control(work, run)
    for note in run.design.notes:
        st.caption(plain(note))


def _take_home(work: Workspace, stage: Stage) -> None:
    # Imported late: it brings in the file reader, which would delay the first chart.
    imported("logitlab.pages.train.exports").buttons(work, stage)


def _chart_controls(work: Workspace, run: Run) -> None:
    controls.toggle("Log axis for epochs", "log_epochs", help="Spreads out a long run's start.")
    controls.toggle("Log axis for loss", "log_loss", help="Spreads out the small losses.")
    staging.plane_controls(work, run)
    if run.objective.classes == 2:
        staging.positive_control(work, run)


def _previous_loss(work: Workspace, stage: Stage) -> list[Overlay]:
    """The training loss of the run before this one, if it is of the same table and loss."""
    run = stage.kept.run
    kind, course = (work.source, run.settings.target, run.settings.loss), work.run_scope().path
    seen = st.session_state.setdefault("loss curves", [])
    if not seen or seen[-1][1] != course:
        losses = plotted_loss(run, stage.kept.measures["train"].loss, len(run.design.train.rows))
        seen[:] = [*seen[-1:], (kind, course, previous_run(run.history.epochs * 1.0, losses))]
    return [overlay for other, _, overlay in seen[:-1] if other == kind]
