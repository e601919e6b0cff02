"""The top right corner of every page: where to start, and presenting the current view."""

import streamlit as st

from logitlab.pages.lessons.bar import go_to_slide
from logitlab.pages.lessons.format import lesson_text, scene_text
from logitlab.pages.state.workspace import Workspace

from .controls import bound
from .downloads import file_button
from .navigation import HOME


def tools(work: Workspace) -> None:
    if not work.bookmark:
        st.button(
            "New here? Take the lecture",
            type="tertiary",
            icon=":material/school:",
            on_click=_start_lecture,
            args=(work,),
        )
    popover = st.popover("Present", icon=":material/cast:", key="present menu", on_change="rerun")
    if popover.open:
        with popover:
            _present_menu(work)


def _start_lecture(work: Workspace) -> None:
    with work.reporting():
        go_to_slide(work, "lecture", 0)


def _present(work: Workspace) -> None:
    work.presenting, work.edited = True, True
    st.session_state["present menu"] = False


def _present_menu(work: Workspace) -> None:
    chosen = [name for name in work.view.names("charts") if name in work.panels]
    st.multiselect(
        "Charts to show",
        work.panels,
        format_func=work.panels.copy().__getitem__,
        placeholder="All of them",
        help="The chosen charts share the screen between them.",
        **bound("charts", chosen, lambda names: work.view.set("charts", names or None)),
    )
    st.button("Start presenting", type="primary", on_click=_present, args=(work,))
    st.caption("This view as a scene. Paste it into a lesson file, or start one with it.")
    path = "/" if work.page == HOME else f"/{work.page}"
    scene = scene_text(work.dataset.title, path, work.view_link())
    st.code(scene, language="toml", wrap_lines=True, width=460)
    file_button("A new lesson file", "lesson.toml", "application/toml", lambda: lesson_text(scene))
