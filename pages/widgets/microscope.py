"""The step microscope's controls: choosing the start, and reading the solver's source."""

import inspect

import streamlit as st

from core import Run
from core.analysis.landscape import Landscape
from core.solvers import SOLVERS

from . import controls
from .workspace import Workspace


def switch(work: Workspace) -> None:
    """Changes of course are listed under it."""
    controls.toggle(
        "Step microscope",
        "microscope",
        help="Shows the next update with its numbers. While it is on, click the landscape to "
        "choose the start; or pause mid-run, and a new solver or rate goes on from there.",
    )
    if work.settings.changes:
        for epoch, name, rate in work.settings.phases:
            uses_rate = "learning_rate" in SOLVERS[name].uses
            st.caption(
                f"From epoch {epoch:,}: {SOLVERS[name].label}" + uses_rate * f", rate {rate:g}"
            )
        st.button("Undo the changes of course", on_click=_undo, args=(work,))


def _undo(work: Workspace) -> None:
    with work.reporting():
        work.change(changes=())


def start_at(work: Workspace, land: Landscape, x: float, y: float) -> None:
    work.change(start=[float(f"{value:.4g}") for value in land.beta_at(x, y)], changes=())


@st.dialog("The solver's source", width="large")
def show_source(run: Run, epoch: int) -> None:
    module = inspect.getmodule(run.stepper().solver_at(epoch).update)
    assert module is not None
    st.caption(f"`{module.__name__.replace('.', '/')}.py`")
    st.code(inspect.getsource(module), line_numbers=True)
