"""Choosing who races: a ready-made line-up, or a row of controls for each racer."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

import streamlit as st

from logitlab.core import InputError
from logitlab.core.analysis.racers import (
    LINE_UPS,
    MOST_RACERS,
    Changes,
    racer_settings,
    write_racer,
)
from logitlab.core.link import WORDS
from logitlab.core.settings import RANGES, refusal
from logitlab.core.solvers import SOLVERS
from logitlab.pages.state.workspace import Workspace
from logitlab.pages.widgets.controls import bound, number_menu
from logitlab.pages.widgets.sidebar import EPOCHS, PENALTIES, RATES

from .charts.entries import scaling_words
from .field import RUN_WORDS, Field, checked, steady

OWN = "own"
TITLES = {
    "solver": "Solver",
    "learning_rate": "Rate",
    "batch_size": "Batch size",
    "epochs": "Epochs",
    "l2": "L2 penalty",
    "standardize": "Scaling",
    "start": "Start",
}
USUAL: dict[str, Sequence[float]] = {
    "learning_rate": RATES,
    "batch_size": (1, 4, 16, 64, 256, 1024),
    "epochs": EPOCHS,
    "l2": PENALTIES,
}
WIDTHS = (0.15, 2.1, 1.15, 1.1, 1.3, 1.3, 1.65, 1.25, 0.7)


def line_up_menu(work: Workspace, field: Field) -> None:
    labels = {name: f"Race: {line_up.label.lower()}" for name, line_up in LINE_UPS.items()}
    labels |= {} if field.line_up else {OWN: "Race: your own runs"}

    def choose(name: str) -> None:
        _write(work, [])
        work.view.set("race", None if name == "solvers" else name)

    st.selectbox(
        "What to race",
        labels,
        format_func=labels.__getitem__,
        label_visibility="collapsed",
        width=190,
        **bound("line-up", field.line_up or OWN, choose),
    )


def rows(work: Workspace, field: Field) -> None:
    racers = list(field.changes.values())
    with st.container(border=True, gap="xsmall"):
        for cell, title in zip(
            st.columns(WIDTHS, gap="xsmall")[1:-1], TITLES.values(), strict=True
        ):
            cell.caption(title)
        for number in field.changes:
            _row(work, field, number)
        with st.container(horizontal=True, vertical_alignment="center"):
            st.button(
                "Add a run",
                icon=":material/add:",
                disabled=len(racers) >= MOST_RACERS,
                on_click=lambda: _replace(work, [*racers, racers[-1]]),
            )
            st.caption("Up to six. What you do not change here follows the sidebar.")


def _row(work: Workspace, field: Field, number: int) -> None:
    changes, settings = field.changes[number], steady(work.settings)
    with suppress(InputError):
        settings = racer_settings(settings, changes)
    place, solver, *numbers, scaling, start, remove = st.columns(
        WIDTHS, gap="xsmall", vertical_alignment="center"
    )

    def change(name: str, value: Any) -> None:
        changed = changes | {name: value}
        # A racer that cannot start may need two repairs, so only a sound one is guarded.
        if number in field.settings:
            checked(work.results, steady(work.settings), changed)
        _write(work, (field.changes | {number: changed}).values())

    def labelled(name: str) -> dict[str, Any]:
        return {"label": f"{TITLES[name]} of run {number}", "label_visibility": "collapsed"}

    def binding(name: str, shown: Any, read: Callable[[Any], Any] = str) -> dict[str, Any]:
        key = f"run{number}-{name}"
        return labelled(name) | bound(key, shown, lambda new: change(name, read(new)))

    place.markdown(f"**{number}**")
    solver.selectbox(
        options=[name for name in SOLVERS if not refusal(name, settings.loss, settings.l1)],
        format_func=lambda name: SOLVERS[name].label,
        **binding("solver", settings.solver),
    )
    unused = {"learning_rate", "batch_size"} - SOLVERS[settings.solver].uses
    for cell, (name, usual) in zip(numbers, USUAL.items(), strict=True):
        with cell:
            number_menu(
                key=f"run{number}-{name}",
                value=getattr(settings, name),
                usual=usual,
                apply=partial(change, name),
                whole=RANGES[name].whole,
                disabled=name in unused,
                **labelled(name),
            )
    choices = (True, False, work.settings.standardize, settings.standardize)
    scalings = {scaling_words(choice): choice for choice in choices}
    shown = scaling_words(settings.standardize)
    scaling.selectbox(options=scalings, **binding("standardize", shown, scalings.get))
    word = WORDS["start"]
    shown = word.write(settings.start or ())
    start.text_input(
        placeholder="All zero",
        **binding("start", shown, lambda new: word.read(new.strip()) or None),
    )
    others = [racer for other, racer in field.changes.items() if other != number]
    remove.button(
        "Remove",
        key=f"run{number}-remove",
        type="tertiary",
        disabled=not others,
        on_click=lambda: _replace(work, others),
    )


def _replace(work: Workspace, racers: Iterable[Changes]) -> None:
    with work.reporting():
        _write(work, racers)


def _write(work: Workspace, racers: Iterable[Changes]) -> None:
    texts = dict(enumerate(map(write_racer, racers), 1))
    for number, word in RUN_WORDS.items():
        work.view.set(word, texts.get(number))
    work.view.set("race", None)
    work.go_to(None)
