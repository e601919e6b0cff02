"""The cached parts of a run's picture."""

from logitlab.core import Run
from logitlab.core.analysis.landscape import landscape
from logitlab.core.analysis.plane import Plane, feature_plane, fitted_plane
from logitlab.core.analysis.sample import Sample, drawn_rows
from logitlab.core.training.stepping import Position
from logitlab.pages.charts.frames import Frames
from logitlab.pages.state.params import Params
from logitlab.pages.state.results import Results

from .charts.training import Stage

PLANES = {"fitted": "The fitted plane", "slice": "A slice through two features"}

Slice = tuple[str, str] | None


def sample_of(results: Results, run: Run) -> Sample:
    return results.design_scope(run.settings).get("sample", lambda: drawn_rows(run.design))


def kept_frames(results: Results, run: Run) -> Frames:
    def make() -> Frames:
        return Frames.of(
            run,
            sample_of(results, run),
            results.dataset.units,
            on_progress=lambda share: results.report("Measuring each step", share),
        )

    key = ("frames", run.positive, run.reference, run.settings.threshold)
    return results.run_scope(run.settings).get(key, make)


def plane_of(results: Results, run: Run, through: Slice = None) -> Plane:
    """The features themselves if there are one or two; else a slice, or the fitted plane."""
    design, sample, settings = run.design, sample_of(results, run), run.settings
    names = through or [feature.name for feature in design.encoder.features]
    if len(names) > 2:
        weights = run.objective.by_class(run.beta)
        scope = results.run_scope(settings)
        return scope.get("plane", lambda: fitted_plane(design, sample, weights))
    x, y = names[0], names[1] if names[1:] else None
    return results.design_scope(settings).get(
        ("plane", x, y),
        lambda: feature_plane(design, sample, settings.degree, x, y, settings.target),
    )


def stage_of(results: Results, run: Run, through: Slice, **options: bool) -> Stage:
    scope = results.run_scope(run.settings)
    land = scope.get("landscape", lambda: landscape(run.problem, [run.history.betas]))
    return Stage(kept_frames(results, run), plane_of(results, run, through), land, **options)


def frames_near(kept: Frames, step: Position, by_update: bool) -> Frames:
    """The frames near one step, so that the next few presses need no server."""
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


def chosen_slice(params: Params, run: Run) -> Slice:
    names = [feature.name for feature in run.design.encoder.features]
    if len(names) <= 2 or params.choice("plane", PLANES) != "slice":
        return None
    x = params.choice("x", names)
    others = [name for name in names if name != x]
    return x, params.choice("y", others)
