"""The Train page's one view: the run, step by step."""

from dataclasses import replace
from functools import partial

from logitlab.core.analysis.standardised_plane import standardised
from logitlab.core.training.stepping import Position
from logitlab.pages.charts.spec import PlayerSpec
from logitlab.pages.state.context import Context
from logitlab.pages.views import View, cures_of

from .charts.training import TrainContext, training_spec
from .context import chosen_slice, frames_near, train_context_of
from .live import live_sliders, preview

FLAGS = ("log_epochs", "log_loss", "microscope")
QUERY_PARAMS = (*FLAGS, "plane", "x", "y", "standardized_axes", "sliders")


def train_context(context: Context, early: bool = False) -> TrainContext:
    run, params = context.run(), context.params
    flags = {word: params.flag(word) for word in FLAGS}
    # In a lecture, the outcome would answer the room's question for it.
    outcome = not (context.presenting and "lesson" in context.link.words)
    flags["introduced"] = "lesson" not in context.link.words  # a scene has its own title
    train = train_context_of(
        context.results, run, chosen_slice(params, run), early, outcome=outcome, **flags
    )
    if train.plane.kind in ("whole", "slice") and params.flag("standardized_axes"):
        return replace(train, plane=standardised(train.plane, run.design))
    return train


def view(context: Context, early: bool = False) -> View:
    """An `early` view lacks the outcome and the optimum, and so waits for neither."""
    train = replace(train_context(context, early), live=live_sliders(context))

    def replay(step: Position, by_update: bool) -> PlayerSpec:
        return training_spec(train, frames_near(train.recorded, step, by_update))

    return View(
        lambda: training_spec(train, train.recorded),
        cures_of(train.recorded.run),
        replay=replay,
        is_early=early,
        preview=partial(preview, context, train),
    )


early_view = partial(view, early=True)
