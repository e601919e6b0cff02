"""The Compare page's sections. Each puts its controls on `bar`, and draws one show."""

import sys

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from logitlab.core import InputError, Run, Settings
from logitlab.core.analysis.inference import condition_number
from logitlab.core.analysis.peer import fit_peer, peer_refusal
from logitlab.core.analysis.plane import Plane, fitted_plane
from logitlab.core.analysis.race import Race
from logitlab.core.analysis.sweep import MAX_RATES, Sweep, sweep, usual_epochs
from logitlab.core.analysis.thresholds import is_short_of_optimum
from logitlab.core.settings import RANGES
from logitlab.core.solvers import SOLVERS
from logitlab.core.training.diagnosis import Cure, add_penalty
from logitlab.pages.charts.spec import PlayerSpec, Text
from logitlab.pages.charts.subject import (
    judged_html,
    notice_html,
    objective_words,
    positive_words,
    rows_words,
    subject_html,
)
from logitlab.pages.charts.theme import shorten
from logitlab.pages.player.component import play
from logitlab.pages.state.workspace import Workspace
from logitlab.pages.train import context as staging
from logitlab.pages.widgets import controls, progress
from logitlab.pages.widgets.remedies import USE_CROSS_ENTROPY, apply_cure

from . import editor
from .charts.entries import entries
from .charts.peer import peer_spec
from .charts.race import CLOCK_LABELS, race_spec
from .charts.sweep import best_rate, sweep_spec
from .field import Field, field_of, runs_of, steady

TO_THE_OPTIMUM = Cure("Run to the optimum", {"solver": "auto", "changes": (), "epochs": 1000})


def race(work: Workspace, bar: DeltaGenerator) -> None:
    field = field_of(work.results, work.settings, work.view)
    with bar:
        if not work.presenting:
            editor.line_up_menu(work, field)
        against = controls.menu(
            "Count in", "against", CLOCK_LABELS, segmented=True, label_visibility="collapsed"
        )
        is_editing = not work.presenting and st.toggle("Edit runs", key="edit runs")
    with st.container():
        if is_editing:
            editor.rows(work, field)
    racers = tuple(field.settings.items())
    scope = work.results.design_scope(work.settings)
    play(
        "race",
        scope,
        lambda: build_race(work, field, against),
        variant=(racers, against, *field.refusals.values()),
        restart=(scope.path, racers, against),
    )


def build_race(work: Workspace, field: Field, against: str) -> PlayerSpec:
    refusals = " ".join(field.refusals.values())
    if not field.settings:
        raise InputError(refusals)
    runs = list(runs_of(work.results, field.settings).values())
    conditions = [_condition(work, run) for run in runs]
    progress.tell("Drawing the race")
    objectives = {objective_words(run.settings) for run in runs}
    headline = _subject(work, runs[0], *(() if len(objectives) > 1 else objectives))
    return race_spec(
        Race.of(runs, against),
        entries(field.settings),
        conditions,
        _plane(work, runs[0]),
        staging.sample_of(work, runs[0]),
        work.dataset.units,
        headline + (refusals and notice_html(refusals)),
    )


def rates(work: Workspace, bar: DeltaGenerator) -> None:
    base = steady(work.settings)
    usual = usual_epochs(base, work.results.problem(base).objective)
    with bar:
        epochs = controls.number(
            "Epochs at each rate",
            "trial_epochs",
            RANGES["epochs"],
            usual,
            step=50,
            width=150,
            label_visibility="collapsed",
        )
        if not work.presenting:
            st.caption("epochs at each rate", width="content")
    trial = base.but(epochs=epochs, learning_rate=1)
    play(
        "sweep",
        work.results.problem_scope(trial),
        lambda: build_sweep(work, trial),
        variant=trial,
        on_action=lambda action: apply_cure(work, action, best_rate(_sweep(work, trial))),
    )


def build_sweep(work: Workspace, base: Settings) -> PlayerSpec:
    found = _sweep(work, base)
    settings = found.runs[0].settings
    course = f"{SOLVERS[settings.solver].label}, up to {settings.epochs:,} epochs"
    return sweep_spec(found, _subject(work, found.runs[0], course, objective_words(settings)))


def _sweep(work: Workspace, base: Settings) -> Sweep:
    def train(trial: Settings) -> Run:
        what = f"Trying rate {trial.learning_rate:g}"
        progress.tell(what)
        return work.results.run(trial, MAX_RATES, what)

    return sweep(base, work.results.problem(base).objective, train)


def peer(work: Workspace, bar: DeltaGenerator) -> None:
    run = work.run()
    reason = peer_refusal(run)
    cure = TO_THE_OPTIMUM
    if reason:
        is_convex = run.objective.loss.convex
        cure = add_penalty(run.problem, run.settings) if is_convex else USE_CROSS_ENTROPY

    def build() -> PlayerSpec:
        is_slow = (
            run.design.train.features.size > 50_000 or "sklearn.linear_model" not in sys.modules
        )
        progress.tell("Fitting with scikit-learn", at_once=is_slow and not reason)
        fit = fit_peer(run)
        if fit is None:
            notice = notice_html(reason or "", cure)
            return PlayerSpec(
                [Text(name="notice", title="Nothing to compare", html=notice)], row_height=9
            )
        headline = judged_html(work.dataset.title, run, ["train"])
        if is_short_of_optimum(run):
            why = "This run stopped short of the optimum, so the two fits still differ."
            headline += notice_html(why, cure)
        return peer_spec(run, fit, headline)

    play(
        "peer",
        work.run_scope(),
        build,
        variant=(run.positive, run.reference),
        on_action=lambda action: apply_cure(work, action, cure),
    )


def _subject(work: Workspace, run: Run, *facts: str) -> str:
    classes = positive_words(run) if run.objective.classes == 2 else ""
    return subject_html(
        shorten(work.dataset.title, 30), *facts, rows_words(run, ["train"]), classes
    )


def _condition(work: Workspace, run: Run) -> float | None:
    progress.tell("Measuring the valley")
    scope = work.results.problem_scope(run.settings)
    return scope.get("condition number", lambda: condition_number(run.problem))


def _plane(work: Workspace, run: Run) -> Plane:
    """With many features, the plane that shows the optimum's frontier as it is."""
    if len(run.design.encoder.features) <= 2:
        return staging.plane_of(work, run)
    beta = run.beta if run.problem.optimum is None else run.problem.optimum
    return fitted_plane(run.design, staging.sample_of(work, run), run.objective.by_class(beta))
