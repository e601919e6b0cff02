"""The Models section: the kept models and the current one, fitted to the same rows."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from hashlib import blake2b

from logitlab.core import InputError, Settings
from logitlab.core.analysis.comparison import (
    Comparison,
    ModelFit,
    SharedRows,
    fit_model,
    shared_rows,
    target_difference,
)
from logitlab.core.analysis.cross_validation import FOLDS, cross_validate, fit_outright
from logitlab.core.ranges import screen_text
from logitlab.core.solvers.auto import watched
from logitlab.pages.charts.spec import PlayerSpec
from logitlab.pages.state.context import Context
from logitlab.pages.state.kept import current_number, kept_models
from logitlab.pages.views import View

from .charts.candidate import Candidate
from .charts.models import how_to_begin, models_spec


def models(context: Context) -> View:
    if not (kept := kept_models(context)):
        return View(how_to_begin)
    _folds(context)  # its control is drawn even if the spec is cached
    return View(lambda: _spec(context, kept))


def _folds(context: Context) -> int:
    return int(context.params.number("folds", FOLDS, 10))


def fitted_models(context: Context) -> tuple[list[Candidate], dict[int, str], list[str]]:
    """Those that can be fitted, why each of the others cannot, and notes on their rows."""
    kept, current, folds = kept_models(context), current_number(context), _folds(context)
    wanted = ({current: context.settings} if current else {}) | kept
    designs, candidates, notes, left_out = {}, [], [], {}

    @contextmanager
    def leaving_out(number: int) -> Iterator[None]:
        """One model that cannot be fitted does not hide the others."""
        try:
            yield
        except InputError as error:
            left_out[number] = screen_text(error)

    for number, settings in sorted(wanted.items()):
        with leaving_out(number):
            if why := target_difference(settings, context.settings):
                raise InputError(f"Unlike the current model, {why}.")
            designs[number] = context.results.problem(settings).design
    try:
        shared = shared_rows(list(designs.values())) if designs else None
    except InputError as error:
        # Each is listed, or there would be no way to remove the one at fault.
        shared, notes = None, [screen_text(error)]
        left_out |= dict.fromkeys(designs, "")
    if shared:
        notes = shared.notes
        for number in designs:
            with leaving_out(number):
                candidates.append(_candidate(context, number, wanted[number], shared, folds))
    return candidates, left_out, notes


def _spec(context: Context, kept: dict[int, Settings]) -> PlayerSpec:
    candidates, left_out, notes = fitted_models(context)
    if (current := current_number(context)) is None:
        notes = [*notes, "The current model is not shown: remove a kept one to make room."]
    return models_spec(
        context.dataset.title,
        candidates,
        Comparison([candidate.fit for candidate in candidates]),
        context.settings,
        left_out,
        notes,
        {} if context.presenting else {number: number != current for number in kept},
    )


def _candidate(
    context: Context, number: int, settings: Settings, shared: SharedRows, folds: int
) -> Candidate:
    results, report = context.results, partial(context.report, f"Fitting model {number}")
    # A perceptron has no optimum, so its fit depends on the solver's course.
    scope = (results.run_scope if settings.loss == "perceptron" else results.problem_scope)(
        settings
    )
    rows = blake2b(b"".join(a.tobytes() for a in (shared.rows, shared.labels, shared.is_test)))
    key = ("on shared rows", rows.digest(), shared.classes, settings.reference_class)
    design = results.design(settings)
    with watched(report):
        if shared.are_those_of(design):
            # The other pages' matrices serve. Only β is kept, so that the cache can free those.
            problem = results.problem(settings)
            beta = scope.get(key, lambda: fit_outright(problem, settings)[0])
            fit = ModelFit(settings, results.inference_for(settings), problem, beta)
        else:
            fit = scope.get(key, lambda: fit_model(design, settings, shared))
    validation = scope.under(key).get(
        (folds, settings.threshold),
        lambda: cross_validate(fit.problem.design, settings, folds, report),
    )
    is_current = number == current_number(context)
    return Candidate(number, is_current, fit, fit.test_measures(settings.threshold), validation)
