"""The top right corner of every page: where to start, and saving or presenting the current view."""

import streamlit as st

from logitlab.pages.lessons.bar import go_to_slide
from logitlab.pages.lessons.format import lesson_text, scene_text
from logitlab.pages.state.link import LESSON_PARAMS
from logitlab.pages.state.workspace import Workspace

from . import controls, saving
from .downloads import file_button

MENU = "present menu"


def tools(work: Workspace, title: str) -> None:
    if "lesson" not in work.link.words:
        controls.button(
            "New here? Take the lecture",
            lambda: go_to_slide(work, "lecture", 0),
            type="tertiary",
            icon=":material/school:",
        )
    saving.menu(work)
    popover = st.popover("Present", icon=":material/cast:", key=MENU, on_change="rerun")
    if popover.open:
        with popover:
            _present_menu(work, title)


def _present_menu(work: Workspace, title: str) -> None:
    def present() -> None:
        work.set(present=True)
        st.session_state[MENU] = False

    saving.chart_choice(work, "Charts to show", "The chosen charts share the screen between them.")
    controls.button("Start presenting", present, type="primary")

    st.caption("This view as a scene. Paste it into a lesson file, or start one with it.")
    # A student's copy of the file need not be the same byte for byte.
    link = work.link.without((*LESSON_PARAMS, "table"))
    scene = scene_text(title, link.path, link.words)
    st.code(scene, language="toml", wrap_lines=True, width=460)
    file_button("A new lesson file", "lesson.toml", "application/toml", lambda: lesson_text(scene))
