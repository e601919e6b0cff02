"""The what-if form. Its case lives in the link, as `case=FEATURE,VALUE,FEATURE,VALUE…`."""

from collections.abc import Callable
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from logitlab.core import InputError, Run
from logitlab.core.analysis.effects import natural_step, rounded
from logitlab.core.data.features import Feature
from logitlab.core.data.labels import find_label, label_text
from logitlab.core.link import read_list, read_number, write_number
from logitlab.core.settings import ANY_NUMBER
from logitlab.pages.charts.frames import with_unit
from logitlab.pages.charts.readout import leading_terms
from logitlab.pages.state.workspace import Workspace
from logitlab.pages.widgets.controls import bound
from logitlab.pages.widgets.text import plain

MAX_INPUTS = 6  # with more features than this, the user picks which to set

Case = dict[str, float]  # a level is given by its place


def leading_features(run: Run) -> list[str]:
    terms = run.design.encoder.terms
    return list(dict.fromkeys(name for at in leading_terms(run) for name in terms[at].factors))


def case_form(work: Workspace, run: Run, bar: DeltaGenerator) -> Case:
    features = {feature.name: feature for feature in run.design.encoder.features}
    asks_all = len(features) <= MAX_INPUTS
    usual = {
        name: _usual(features[name])
        for name in (features if asks_all else leading_features(run)[:4])
    }
    case = work.view.read("case", partial(_read, features), usual)
    case = usual | case if asks_all else case
    if work.presenting:
        return case

    def store(changed: Case) -> None:
        pairs = ((name, _text(features[name], value)) for name, value in changed.items())
        work.view.set("case", [word for pair in pairs for word in pair])

    def choose(names: list[str]) -> None:
        store({name: case.get(name, _usual(features[name])) for name in names})

    def enter(name: str, value: float | None) -> None:
        if value is not None:
            store(case | {name: ANY_NUMBER.checked(name, value)})

    if not asks_all:
        with bar.popover("Choose features"):
            st.multiselect(
                "Features to set",
                features,
                width=420,
                help="The others stay at their mean or commonest level.",
                **bound("case-features", list(case), choose),
            )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        for name, value in case.items():
            feature, label = features[name], plain(with_unit(name, work.dataset.units))
            _input(feature, label, value, partial(enter, name))
    return case


def _input(
    feature: Feature, label: str, value: float, enter: Callable[[float | None], None]
) -> None:
    key = f"case-value-{feature.name}"
    if feature.levels:
        levels = [label_text(level) for level in feature.levels]
        binding = bound(key, levels[int(value)], lambda level: enter(levels.index(level)))
        st.selectbox(label, levels, width=190, **binding)
    else:
        step = natural_step((feature.high - feature.low) / 10)
        st.number_input(label, step=step, format="%g", width=190, **bound(key, value, enter))


def _usual(feature: Feature) -> float:
    return (
        feature.typical
        if feature.levels
        else rounded(feature.typical, (feature.high - feature.low) / 2)
    )


def _text(feature: Feature, value: float) -> str:
    return label_text(feature.levels[int(value)]) if feature.levels else write_number(value)


def _read(features: dict[str, Feature], text: str) -> Case:
    words, case = read_list(text), {}
    if len(words) % 2:
        raise InputError("It must list a feature, then its value, and so on.")
    for name, value in zip(words[::2], words[1::2], strict=True):
        if name not in features:
            raise InputError(f"“{name[:40]}” is not among the model's features.")
        if levels := features[name].levels:
            case[name] = float(find_label(levels, value, name))
        else:
            case[name] = float(ANY_NUMBER.checked(name, read_number(value)))
    return case
