"""The settings of the run, beside every page."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from logitlab.core import InputError
from logitlab.core.data.datasets import DATASETS, OPTIONS, checked_options
from logitlab.core.data.design import chosen_features
from logitlab.core.link import WORDS
from logitlab.core.model.losses import LOSSES
from logitlab.core.settings import RANGES, refusal
from logitlab.core.solvers import SOLVERS
from logitlab.core.source import Source
from logitlab.pages.state.workspace import Workspace, workspace

from .callbacks import releasable
from .controls import bound, number_menu, number_setting, setting

RATES = (0.0001, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100)
EPOCHS = (10, 20, 50, 100, 200, 400, 1_000, 10_000, 100_000, 300_000, 1_000_000)
PENALTIES = (0, 0.0001, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1)


def draw(work: Workspace, any_solver: bool) -> None:
    titles = {name: entry.title for name, entry in DATASETS.items()}
    titles = {kind: own.dataset.title for kind, own in work.own.items()} | titles
    # A select box keeps showing its old label when only the label changes.
    key = "dataset" + titles.get("upload", "")
    st.selectbox(
        "Dataset",
        titles,
        format_func=titles.__getitem__,
        help="The table to learn from. Bring your own on the Data page.",
        **bound(key, work.source.dataset, lambda name: work.choose(Source(name))),
    )
    settings, (_, solver, rate) = work.settings, work.settings.phases[-1]
    st.selectbox(
        "Solver",
        [name for name in SOLVERS if not refusal(name, settings.loss, settings.l1)],
        format_func=lambda name: SOLVERS[name].label,
        help=f"The rule that improves the coefficients. {SOLVERS[solver].help}",
        **bound("solver", solver, lambda name: work.steer(solver=name)),
    )
    solvers = SOLVERS if any_solver else [phase.solver for phase in settings.phases]
    uses = {word for name in solvers for word in SOLVERS[name].uses}
    with st.container(horizontal=True, wrap=False):
        number_menu(
            "Learning rate",
            "learning_rate",
            rate,
            RATES,
            lambda value: work.steer(learning_rate=value),
            disabled=not any_solver and "learning_rate" not in SOLVERS[solver].uses,
            help="The size of a step: too small crawls, too large overshoots. Pick or type one.",
        )
        number_setting(
            "Epochs", "epochs", EPOCHS, help="The most passes over the training rows. Pick or type."
        )
    if settings.changes:
        _changes_of_course(work)
    section("Features and split", partial(_rows_and_features, work))
    section("Loss and penalty", partial(_objective, work))
    section("Batches and start", partial(_course, work, uses))


def section(label: str, content: Callable[[], object]) -> None:
    """An expander whose widgets cost nothing while it is closed."""
    work = workspace()
    if work.presenting:
        return
    is_open = work.open_sections.get(label, False)
    binding = bound(f"section-{label}", is_open, partial(work.open_sections.__setitem__, label))
    with st.expander(label, expanded=is_open, **binding):
        if is_open:
            content()


def _changes_of_course(work: Workspace) -> None:
    def undo() -> None:
        with work.reporting():
            work.change(changes=())

    settings = work.settings
    lines = [
        f"From epoch {phase.epoch:,}: {SOLVERS[phase.solver].label}"
        + f", rate {phase.learning_rate:g}" * phase.has_rate
        + " (needs more epochs)" * (phase.epoch >= settings.epochs)
        for phase in (settings.phases[0], *settings.changes)
    ]
    st.caption("  \n".join(lines))
    st.button("Undo the changes of course", on_click=releasable("undo course", undo))


def _rows_and_features(work: Workspace) -> None:
    settings, table = work.settings, work.dataset.table
    try:
        key = ("features", settings.target, settings.features)
        features = work.results.scope.get(key, lambda: chosen_features(table, settings, []))
    except InputError:
        features = []
    st.multiselect(
        "Features",
        [name for name in table.columns if name != settings.target],
        help="The columns that the model may use.",
        **bound("features", features, lambda names: work.change(features=names)),
    )
    st.number_input(
        "Degree",
        *RANGES["degree"],
        help="Above 1, powers and products of the features are added, so the frontier can curve.",
        **setting("degree"),
    )
    st.toggle(
        "Standardise",
        help="Shift and stretch features to mean 0 and standard deviation 1 before training.",
        **bound("standardize", bool(settings.standardize), lambda on: work.change(standardize=on)),
    )
    if settings.standardize:
        only = [] if settings.standardize is True else list(settings.standardize)
        st.multiselect(
            "Standardise only",
            list(dict.fromkeys(features + only)),
            placeholder="Every feature",
            help="Leave the other features in their own units.",
            **bound("scaled", only, lambda names: work.change(standardize=names or True)),
        )
    number_setting(
        "Test share",
        "test_share",
        (0, 0.1, 0.2, 0.25, 0.3, 0.5),
        help="The share of rows kept out of training, to judge the model on.",
    )
    st.toggle(
        "Stratify",
        disabled=not settings.test_share,
        help="Give the test rows the same mix of classes as the whole table.",
        **setting("stratify"),
    )
    st.number_input(
        "Seed", *RANGES["seed"], help="Fixes the random split and shuffling.", **setting("seed")
    )
    if not work.source.is_own:
        _generator_options(work)


def _generator_options(work: Workspace) -> None:
    def apply(name: str, value: float) -> None:
        work.choose(work.source.with_option(name, value))

    for name, value in checked_options(work.source.dataset, dict(work.source.options)).items():
        label, help_text, allowed = OPTIONS[name]
        step = 1 if allowed.whole else 0.05
        binding = bound(name, value, partial(apply, name))
        st.number_input(label, *allowed, step=step, help=help_text, **binding)


def _objective(work: Workspace) -> None:
    settings = work.settings
    try:
        two_classes = len(work.results.design(settings).classes) == 2
    except InputError:
        two_classes = True
    solvers = [settings.solver, *(change.solver for change in settings.changes)]
    losses = [name for name in LOSSES if not any(refusal(solver, name, 0) for solver in solvers)]
    losses = [
        name for name in losses if two_classes or LOSSES[name].convex or name == settings.loss
    ]

    def choose_loss(name: str) -> None:
        work.change(loss=name, **({} if LOSSES[name].has_probabilities else {"l1": 0, "l2": 0}))

    st.selectbox(
        "Loss",
        losses,
        format_func=lambda name: LOSSES[name].label,
        help=f"What a wrong prediction costs. {LOSSES[settings.loss].help}"
        + ("" if losses[1:] else " The other losses need two classes and a descent solver."),
        **bound("loss", settings.loss, choose_loss),
    )
    no_penalty = not LOSSES[settings.loss].has_probabilities
    no_l1 = next(filter(None, (refusal(solver, settings.loss, 1) for solver in solvers)), None)
    number_setting(
        "L1 penalty",
        "l1",
        PENALTIES,
        disabled=no_penalty or bool(no_l1),
        help="A price on each coefficient's size, which sets weak ones to zero."
        + (f" {SOLVERS[settings.solver].label} cannot take it." if no_l1 else ""),
    )
    number_setting(
        "L2 penalty",
        "l2",
        PENALTIES,
        disabled=no_penalty,
        help="A price on each coefficient's square, which shrinks them all. It is 1/(rows × C).",
    )


def _course(work: Workspace, uses: set[str]) -> None:
    settings = work.settings
    number_setting(
        "Batch size",
        "batch_size",
        (1, 2, 4, 8, 16, 32, 64, 128, 256, 1024),
        disabled="batch_size" not in uses,
        help="How many rows each update of mini-batch descent looks at.",
    )
    st.toggle(
        "Shuffle",
        disabled="shuffle" not in uses,
        help="Visit the rows in a new order each epoch, instead of the table's order.",
        **setting("shuffle"),
    )
    start = WORDS["start"]
    st.text_input(
        "Start",
        placeholder="All zero",
        help="The first coefficients, with commas between: intercept first, in the solver's units.",
        **bound(
            "start",
            start.write(settings.start or ()),
            lambda text: work.change(start=start.read(text.strip()) or None),
        ),
    )
    number_setting(
        "Tolerance",
        "tolerance",
        (0, 1e-12, 1e-8, 1e-6, 1e-4),
        help="The run has converged when the gradient is smaller than this. 0 runs every epoch.",
    )
