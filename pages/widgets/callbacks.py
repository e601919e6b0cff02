"""Widgets' callbacks, kept where they can be let go.

Streamlit keeps the last callback of every widget that a session has ever shown. Through it, a page
visited once would hold on to a table long since replaced.
"""

from collections.abc import Callable
from functools import partial

import streamlit as st


def releasable(key: str, callback: Callable[[], None]) -> Callable[[], None]:
    """What to give Streamlit in place of `callback`."""
    st.session_state.setdefault("callbacks", {})[key] = callback
    return partial(_call, key)


def release_all() -> None:
    """Just before a rerun, in which the widgets on screen bring theirs again."""
    st.session_state.get("callbacks", {}).clear()


def _call(key: str) -> None:
    if callback := st.session_state.callbacks.get(key):
        callback()
