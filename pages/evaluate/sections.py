"""The sections of the Evaluate page. Each puts its options in `bar`, and plays one show."""

from contextlib import nullcontext
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from logitlab.core import Run, Settings
from logitlab.core.analysis.confusion import ClassReport, class_report
from logitlab.core.analysis.cross_validation import FOLDS, CrossValidation, cross_validate
from logitlab.core.analysis.thresholds import Costs, Scored, scored
from logitlab.core.ranges import Range
from logitlab.core.settings import refusal
from logitlab.pages.charts.spec import PlayerSpec
from logitlab.pages.player.component import Action, play
from logitlab.pages.state.workspace import Workspace
from logitlab.pages.widgets import controls, progress
from logitlab.pages.widgets.remedies import apply_cure, needs_probabilities

from . import listing
from .charts.calibration import calibration_spec
from .charts.classes import classes_spec
from .charts.folds import METRICS, Trial, folds_spec
from .charts.threshold import GRID, Choices, threshold_spec

COSTS = Range(1e-6, 1e9)


def threshold(work: Workspace, run: Run, bar: DeltaGenerator) -> None:
    with bar:
        parts, shares, costs = _parts(run), _shares(), _costs(work)
    scope, now = work.run_scope(), run.settings.threshold

    def cheapest() -> float | None:
        if not run.objective.loss.has_probabilities:
            return None
        key = ("cheapest", run.positive, costs)
        return scope.get(key, lambda: _scored(work, run, "train").cheapest(costs))

    choices = Choices(costs, cheapest(), None if now in GRID else now, shares)

    def act(action: Action) -> None:
        if action.name == "cheapest":
            work.change(threshold=choices.cheapest)
            work.go_to(work.step)  # makes the slider follow
        apply_cure(work, action, run.diagnosis.cure)
        listing.ask(action)

    def build() -> PlayerSpec:
        rows = {name: _scored(work, run, name) for name in parts}
        return threshold_spec(work.dataset.title, run, rows, choices)

    play(
        "threshold",
        scope,
        build,
        variant=(run.positive, parts, choices),
        restart=work.source,
        sliders={"threshold": now},
        on_sliders=lambda sliders: work.change(threshold=sliders["threshold"]),
        on_action=act,
    )
    listing.answer(run, parts)


def classes(work: Workspace, run: Run, bar: DeltaGenerator) -> None:
    with bar:
        parts, shares = _parts(run), _shares()
    scope = work.run_scope()

    def report(name: str) -> ClassReport:
        tell = partial(progress.tell, "Judging each class")
        return scope.get(("classes", name), lambda: class_report(run, name, tell))

    def act(action: Action) -> None:
        apply_cure(work, action, run.diagnosis.cure)
        listing.ask(action)

    play(
        "classes",
        scope,
        lambda: classes_spec(work.dataset.title, run, {n: report(n) for n in parts}, shares),
        variant=(parts, shares),
        on_action=act,
    )
    listing.answer(run, parts)


def calibration(work: Workspace, run: Run, bar: DeltaGenerator) -> None:
    if needs_probabilities(work, "calibrate"):
        return
    with bar:
        parts = _parts(run)
        equal_rows = controls.toggle(
            "Equal rows in each bin", "equal_rows", help="Otherwise the bins are equally wide."
        )

    def build() -> PlayerSpec:
        rows = {name: _scored(work, run, name) for name in parts}
        return calibration_spec(work.dataset.title, run, rows, equal_rows)

    play(
        "calibration",
        work.run_scope(),
        build,
        variant=(run.positive, parts, equal_rows),
        on_action=lambda action: apply_cure(work, action, run.diagnosis.cure),
    )


def folds(work: Workspace, run: Run, bar: DeltaGenerator) -> None:
    is_soft = run.objective.loss.has_probabilities
    metrics = {word: name for word, name in METRICS.items() if is_soft or word != "log_loss"}
    with bar:
        metric = controls.menu(
            "Score", "metric", metrics, segmented=True, label_visibility="collapsed"
        )
        both = controls.toggle(
            "Scaling off and on", "scaling", help="The same model with and without standardising."
        )
    with st.sidebar:
        count = int(
            controls.number(
                "Folds", "folds", FOLDS, 10, help="How many parts to deal the rows into."
            )
        )

    def validated(settings: Settings) -> CrossValidation:
        # A perceptron has no optimum, so its folds depend on the solver's course.
        scope = (work.results.problem_scope if is_soft else work.results.run_scope)(settings)
        design, tell = work.results.design(settings), partial(progress.tell, "Fitting the folds")
        key = ("folds", count, settings.threshold)
        return scope.get(key, lambda: cross_validate(design, settings, count, tell))

    def build() -> PlayerSpec:
        runs = {"": run}
        if both:
            runs = {name: work.results.run(s) for name, s in _scalings(run.settings).items()}
        trials = [Trial(name, each, validated(each.settings)) for name, each in runs.items()]
        return folds_spec(work.dataset.title, trials, metric)

    variant = (run.positive, run.settings.threshold, metric, count, both)
    play("folds", work.run_scope(), build, variant=variant)


def _scalings(settings: Settings) -> dict[str, Settings]:
    """Solved outright where that can be done: a descent would only show that it needs scaling."""
    settings = settings.but(start=None)
    if not refusal("auto", settings.loss, settings.l1):
        settings = settings.but(solver="auto", changes=(), epochs=1000, tolerance=1e-8)
    return {
        "unscaled": settings.but(standardize=False),
        "scaled": settings.but(standardize=settings.standardize or True),
    }


def _scored(work: Workspace, run: Run, name: str) -> Scored:
    def make() -> Scored:
        progress.tell("Scoring the rows", at_once=len(run.design.table) > 300_000)
        return scored(run, name)

    return work.run_scope().get(("scored", name, run.positive), make)


def _parts(run: Run) -> tuple[str, ...]:
    """The rows to judge, the leading part first."""
    if not len(run.design.test.rows):
        return ("train",)
    choices = {"test": "Test rows", "train": "Training", "both": "Both"}
    chosen = controls.menu("Rows", "rows", choices, segmented=True, label_visibility="collapsed")
    return ("test", "train") if chosen == "both" else (chosen,)


def _shares() -> bool:
    return controls.toggle("Shares", "shares", help="Each cell as a share of its true class.")


def _costs(work: Workspace) -> Costs:
    with nullcontext() if work.presenting else st.popover("Costs"):
        miss = controls.number(
            "Cost of a miss", "miss_cost", COSTS, 1.0, step=1.0, help="A positive called negative."
        )
        alarm = controls.number(
            "Cost of a false alarm",
            "alarm_cost",
            COSTS,
            1.0,
            step=1.0,
            help="A negative called positive.",
        )
    return Costs(miss, alarm)
