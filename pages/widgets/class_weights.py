"""The control for class weights."""

from functools import partial

import streamlit as st

from logitlab.core import InputError
from logitlab.core.model.class_weights import BALANCED
from logitlab.pages.charts.class_weights import weights_effect
from logitlab.pages.state.workspace import Workspace

from . import controls
from .text import plain

MODES = {"none": "None", BALANCED: "Balanced", "chosen": "One for each class"}
USUAL_WEIGHTS = (0.1, 0.5, 1, 2, 3, 5, 10, 30, 100)


def class_weight_control(work: Workspace) -> None:
    given = work.settings.class_weight
    try:
        problem = work.results.problem(work.settings)
    except InputError:
        problem = None
    # The weights in force, so that choosing one's own starts from them.
    weights: dict[str, float] = {}
    if problem:
        weights = dict.fromkeys(problem.design.class_names, 1.0)
        if problem.class_weights is not None:
            weights = dict(zip(weights, problem.class_weights.tolist(), strict=True))

    def choose_mode(mode: str) -> None:
        rounded = {name: float(f"{weight:.3g}") for name, weight in weights.items()}
        work.change(class_weight={"none": None, BALANCED: BALANCED}.get(mode, rounded))

    def set_weight(name: str, weight: float) -> None:
        work.change(class_weight=weights | {name: weight})

    mode = given if isinstance(given, str) else "chosen" if given else "none"
    controls.select(
        "Class weights",
        MODES,
        mode,
        choose_mode,
        help="How much a row of each class counts in the loss. Balanced gives every class the "
        "same total, so a rare one is predicted more often. The probabilities then no longer "
        "match how common each class is, and there are no p-values. To find more of a rare "
        "class and keep both, lower the threshold on Evaluate instead.",
    )
    if mode == "chosen":
        for name, weight in weights.items():
            label, apply = plain(f"Weight of {name}"), partial(set_weight, name)
            controls.number_menu(label, USUAL_WEIGHTS, weight, apply)
    if problem and (effect := weights_effect(problem)):
        st.caption(plain(effect))
