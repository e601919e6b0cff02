"""One progress bar for the page, shown only when work turns out to be slow.

Streamlit stops a superseded rerun at its next command, so reporting progress is also what lets a
changed setting abandon a long computation, and other sessions have their turn.
"""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from logitlab.core import InputError
from logitlab.core.limits import limits
from logitlab.core.solvers.auto import watched
from logitlab.pages.server import scheduler, sessions
from logitlab.pages.state.progress import Progress

QUIET_SECONDS = 0.25
UPDATE_SECONDS = 0.1
EXTRA_SECONDS = 120  # for all that a page works out besides its run

_rerun = threading.local()


@contextmanager
def bar() -> Iterator[None]:
    _rerun.slot = st.container(key="progress").empty()
    _rerun.due, _rerun.shown = time.monotonic() + QUIET_SECONDS, None
    _rerun.deadline = time.monotonic() + limits().run_seconds + EXTRA_SECONDS
    try:
        with watched(lambda: report("Finding the optimum")):
            yield
    finally:
        slot, _rerun.slot = _rerun.slot, None
    if _rerun.shown:
        slot.empty()


def report(what: str, share: float = 0.0, at_once: bool = False) -> None:
    scheduler.give_way()
    slot, now = getattr(_rerun, "slot", None), time.monotonic()
    if slot is not None and now > _rerun.deadline:
        raise InputError(
            "This takes longer than the server allows a page (LOGITLAB_RUN_SECONDS). "
            "Use fewer features, classes or rows, or a lower degree."
        )
    if slot is not None and (at_once or now > _rerun.due):
        _rerun.due = now + UPDATE_SECONDS
        if _rerun.shown == (what, share):
            sessions.stop_if_superseded()
        else:
            _rerun.shown = what, share
            slot.progress(min(max(share, 0.0), 1.0), f"{what}…")


ON_PAGE = Progress(report, scheduler.waiting)
