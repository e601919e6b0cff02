"""The cached parts of a run's picture, and the controls that choose it."""

import streamlit as st

from logitlab.core import Run
from logitlab.core.analysis.landscape import landscape
from logitlab.core.analysis.plane import Plane, feature_plane, fitted_plane
from logitlab.core.analysis.sample import Sample, drawn_rows
from logitlab.core.training.stepping import Position
from logitlab.pages.charts.frames import Frames
from logitlab.pages.state.workspace import Workspace
from logitlab.pages.widgets import controls, progress

from .charts.training import Stage

Slice = tuple[str, str] | None


def sample_of(work: Workspace, run: Run) -> Sample:
    return work.results.design_scope(run.settings).get("sample", lambda: drawn_rows(run.design))


def kept_frames(work: Workspace, run: Run) -> Frames:
    def make() -> Frames:
        return Frames.of(
            run,
            sample_of(work, run),
            work.dataset.units,
            on_progress=lambda share: progress.tell("Measuring each step", share),
        )

    key = ("frames", run.positive, run.reference, run.settings.threshold)
    return work.results.run_scope(run.settings).get(key, make)


def plane_of(work: Workspace, run: Run, through: Slice = None) -> Plane:
    """The features themselves if there are one or two; else a slice, or the fitted plane."""
    design, sample, settings = run.design, sample_of(work, run), run.settings
    names = through or [feature.name for feature in design.encoder.features]
    if len(names) > 2:
        weights = run.objective.by_class(run.beta)
        scope = work.results.run_scope(settings)
        return scope.get("plane", lambda: fitted_plane(design, sample, weights))
    x, y = names[0], names[1] if names[1:] else None
    return work.results.design_scope(settings).get(
        ("plane", x, y),
        lambda: feature_plane(design, sample, settings.degree, x, y, settings.target),
    )


def stage_of(work: Workspace, run: Run, through: Slice, **options: bool) -> Stage:
    scope = work.results.run_scope(run.settings)
    land = scope.get("landscape", lambda: landscape(run.problem, [run.history.betas]))
    return Stage(kept_frames(work, run), plane_of(work, run, through), land, **options)


def frames_round(kept: Frames, step: Position, by_update: bool) -> Frames:
    """A stretch round one step, so that the next few presses need no server."""
    run, stepper = kept.run, kept.run.stepper()
    first, last = Position(0), Position(run.epochs)
    step = run.nearest_step(step)
    positions = {step}
    earlier = later = step
    for _ in range(min(max(200_000 // (run.objective.matrix.rows * run.objective.classes), 1), 20)):
        if earlier > first:
            earlier = stepper.before(earlier) if by_update else Position(max(earlier.epoch - 1, 0))
        if later < last:
            later = stepper.after(later) if by_update else Position(later.epoch + 1)
        positions |= {earlier, later}
    return Frames.of(run, kept.sample, kept.units, sorted(positions))


def chosen_slice(work: Workspace, run: Run) -> Slice:
    names = [feature.name for feature in run.design.encoder.features]
    if len(names) <= 2 or work.view.choice("plane", ("fitted", "slice"), "fitted") != "slice":
        return None
    x = work.view.choice("x", names, names[0])
    others = [name for name in names if name != x]
    return x, work.view.choice("y", others, others[0])


def plane_controls(work: Workspace, run: Run) -> None:
    names = [feature.name for feature in run.design.encoder.features]
    controls.menu(
        "Frontier drawn on",
        "plane",
        {"fitted": "The fitted plane", "slice": "A slice through two features"},
        disabled=len(names) <= 2,
        help="More than two features need a flat view. The fitted plane shows the final frontier "
        "as it is; a slice keeps real units, and holds the other features at typical values.",
    )
    if through := chosen_slice(work, run):
        controls.menu("Across", "x", names, help="The feature on the horizontal axis.")
        others = [name for name in names if name != through[0]]
        controls.menu("Up", "y", others, help="The feature on the vertical axis.")


def positive_control(work: Workspace, run: Run) -> None:
    names = run.design.class_names
    st.selectbox(
        "Positive class",
        names,
        help="The class that probabilities, ROC and gain are about.",
        **controls.bound("positive", names[run.positive], lambda name: work.change(positive=name)),
    )
