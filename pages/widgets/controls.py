"""Widgets as views of the workspace: each shows its value, and hands a change back to it."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import streamlit as st

from logitlab.core.link import read_number
from logitlab.core.ranges import Range
from logitlab.core.settings import RANGES
from logitlab.pages.state.workspace import workspace

from .callbacks import releasable
from .text import plain


def bound(key: str, value: Any, apply: Callable[[Any], object]) -> dict[str, Any]:
    """The keywords that make any widget show `value` and pass its changes to `apply`."""
    # On a new page the browser starts the widget afresh, though the server still has its value.
    shown = workspace().shown_widgets
    if key not in shown or key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value
    shown.add(key)

    def on_change() -> None:
        with workspace().reporting():
            apply(st.session_state[key])

    return {"key": key, "on_change": releasable(key, on_change)}


def setting(name: str) -> dict[str, Any]:
    """`bound`, for a keyword of Settings."""
    work = workspace()
    return bound(name, getattr(work.settings, name), lambda value: work.change(**{name: value}))


def number_menu(
    label: str,
    key: str,
    value: float,
    usual: Sequence[float],
    apply: Callable[[float], object],
    *,
    whole: bool = False,
    **widget: Any,
) -> None:
    """The usual values to pick from, and any other to type."""

    def text(number: float) -> str:
        return f"{number:,.0f}" if whole else f"{number:.6g}"

    # A select box starts afresh once what is typed equals what it shows: over 0.1, typing 0.15
    # would give 5. The space keeps the two apart.
    shown = f"{text(value)} "
    labels = dict.fromkeys(text(number) for number in sorted({*usual, value}))
    options = [shown if label == text(value) else label for label in labels]
    binding = bound(
        key, shown, lambda typed: typed and apply(read_number(typed, whole, typed=True))
    )
    st.selectbox(label, options, accept_new_options=True, filter_mode="prefix", **binding, **widget)


def number_setting(label: str, name: str, usual: Sequence[float], **widget: Any) -> None:
    work = workspace()

    def apply(value: float) -> None:
        work.change(**{name: value})

    value, whole = getattr(work.settings, name), RANGES[name].whole
    number_menu(label, name, value, usual, apply, whole=whole, **widget)


# The controls below edit the page's view. In presenter mode they only return the value.


def _view_binding(word: str, value: Any, default: Any) -> dict[str, Any]:
    view = workspace().view
    key = f"{workspace().page}-{word}"
    return bound(key, value, lambda new: view.set(word, None if new == default else new))


def toggle(label: str, word: str, default: bool = False, **widget: Any) -> bool:
    value = workspace().view.flag(word, default)
    if not workspace().presenting:
        st.toggle(label, **_view_binding(word, value, default), **widget)
    return value


def menu(
    label: str,
    word: str,
    choices: Mapping[str, str] | Sequence[str],
    default: str | None = None,
    *,
    segmented: bool = False,
    **widget: Any,
) -> str:
    """`choices` are stable values, or map them to plain labels. The first is the default."""
    labels = choices if isinstance(choices, Mapping) else {choice: choice for choice in choices}
    default = next(iter(labels)) if default is None else default
    value = workspace().view.choice(word, labels, default)
    if not workspace().presenting:
        widget |= _view_binding(word, value, default)
        if segmented:
            shown = {choice: plain(text) for choice, text in labels.items()}
            st.segmented_control(
                label, shown, required=True, format_func=shown.__getitem__, **widget
            )
        else:
            st.selectbox(label, labels, format_func=labels.__getitem__, **widget)
    return value


def tabs(choices: Mapping[str, str]) -> str:
    """A page's sections, of which only the chosen one is worked out."""
    return menu("Section", "tab", choices, segmented=True, label_visibility="collapsed")


def number(label: str, word: str, allowed: Range, default: float, **widget: Any) -> float:
    value = allowed.checked(word, workspace().view.number(word, allowed, default))
    if not workspace().presenting:
        widget = ({} if allowed.whole else {"format": "%g"}) | widget
        widget |= _view_binding(word, value, default)
        st.number_input(label, allowed.low, allowed.high, **widget)
    return value
