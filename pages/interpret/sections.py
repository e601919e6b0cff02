"""The sections of the Interpret page. Each puts its options in `bar`, and plays one show."""

from collections.abc import Callable, Hashable
from dataclasses import replace

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from logitlab.core import Run, infer
from logitlab.core.analysis.effects import coefficient_table
from logitlab.core.analysis.inference import Inference
from logitlab.core.analysis.paths import choose_strength, coefficient_path
from logitlab.core.settings import RANGES
from logitlab.pages.charts.spec import PlayerSpec
from logitlab.pages.player.component import Action, play
from logitlab.pages.state.workspace import Workspace
from logitlab.pages.widgets import controls, progress
from logitlab.pages.widgets.downloads import csv_button
from logitlab.pages.widgets.remedies import apply_cure, needs_probabilities, warn_of_outcome

from .case import case_form, leading_features
from .charts.case import case_spec
from .charts.coefficients import coefficients_spec
from .charts.curve import curve_spec
from .charts.notices import FIT_CURE, cure_for
from .charts.paths import STRENGTH_WORDS, Study, adoption, paths_spec
from .scoring import score_file

PENALTIES = {"l1": "L1", "l2": "L2", "both": "Both"}


def coefficients(work: Workspace, run: Run, bar: DeltaGenerator) -> None:
    inference = _inference(work, run)
    if not work.presenting:
        with bar:
            _table_button(run, lambda: inference)
    _play_fit(work, run, "coefficients", lambda: coefficients_spec(work.dataset, inference, run))


def curve(work: Workspace, run: Run, bar: DeltaGenerator) -> None:
    if needs_probabilities(work, "draw"):
        return
    inference = _inference(work, run)
    names = [feature.name for feature in inference.design.encoder.features]
    first = next((name for name in leading_features(run) if name in names), names[0])
    with bar:
        name = controls.menu(
            "Feature", "feature", names, first, label_visibility="collapsed", width=260
        )
    _play_fit(work, run, "curve", lambda: curve_spec(work.dataset, inference, run, name), name)


def what_if(work: Workspace, run: Run, bar: DeltaGenerator) -> None:
    case = case_form(work, run, bar)
    play(
        "what-if",
        work.run_scope(),
        lambda: case_spec(work.dataset, _inference(work, run), run, case),
        variant=(run.positive, run.reference, run.settings.threshold, *case.items()),
        on_action=lambda action: apply_cure(work, action, run.diagnosis.cure),
    )


def paths(work: Workspace, run: Run, bar: DeltaGenerator) -> None:
    with bar:
        chosen = controls.menu(
            "Penalty", "penalty", PENALTIES, segmented=True, label_visibility="collapsed"
        )
    penalties = ("l1", "l2") if chosen == "both" else (chosen,)
    scope = work.results.design_scope(run.settings)

    def study(penalty: str) -> Study:
        def tell(first: float, length: float) -> Callable[[float], None]:
            what = f"Following the {PENALTIES[penalty]} path, and again in each fold"
            return lambda share: progress.tell(what, first + length * share)

        def make() -> Study:
            path = coefficient_path(run.design, run.settings, penalty, tell(0, 0.2))
            return Study(path, choose_strength(path, on_progress=tell(0.2, 0.8)))

        return scope.get(("path", penalty), make)

    def adopt(action: Action) -> None:
        cure = adoption(run, action.name, action.sliders[action.name], work.results.run)
        work.change(**cure.changes)
        st.session_state["adopted penalty"] = cure.label

    def remember(sliders: dict[str, float]) -> None:
        for penalty, strength in sliders.items():
            work.view.set(STRENGTH_WORDS[penalty], strength)

    linked = {p: work.view.number(STRENGTH_WORDS[p], RANGES[p], -1) for p in penalties}
    play(
        "paths",
        scope,
        lambda: paths_spec(work.dataset.title, run, [study(penalty) for penalty in penalties]),
        variant=penalties,
        restart=(work.source, run.settings.up_to("seed"), penalties),
        sliders={penalty: strength for penalty, strength in linked.items() if strength >= 0},
        on_sliders=remember,
        on_action=adopt,
    )
    if message := st.session_state.pop("adopted penalty", None):
        st.toast(message, icon=":material/check:")


def predict(work: Workspace, run: Run, bar: DeltaGenerator) -> None:
    if not work.presenting:
        with bar:
            _table_button(run, lambda: infer(run))
    warn_of_outcome(work, run)
    score_file(work, run)


def _inference(work: Workspace, run: Run) -> Inference:
    def make() -> Inference:
        progress.tell("Fitting all the rows", 0.3, at_once=_is_large(run))
        return infer(run)

    # The reference class changes the table but not the fit.
    fitted = work.results.problem_scope(run.settings).get("inference", make)
    return fitted if fitted.reference == run.reference else replace(fitted, reference=run.reference)


def _is_large(run: Run) -> bool:
    return run.objective.matrix.rows * run.objective.size > 500_000


def _play_fit(
    work: Workspace, run: Run, name: str, build: Callable[[], PlayerSpec], variant: Hashable = None
) -> None:
    def cure(action: Action) -> None:
        apply_cure(work, action, run.diagnosis.cure)
        if action.name == FIT_CURE and (offered := cure_for(_inference(work, run), run)):
            work.change(**offered.changes)

    variant = (run.positive, run.reference, variant)
    play(name, work.run_scope(), build, variant=variant, on_action=cure)


def _table_button(run: Run, inference: Callable[[], Inference]) -> None:
    def table() -> pd.DataFrame:
        return coefficient_table(inference(), run).reset_index()

    csv_button("Coefficient table", "coefficients.csv", table)
