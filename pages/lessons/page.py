"""Lessons: the lecture, worked examples, failures, and the lecturer's own."""

import streamlit as st

from logitlab.core import InputError
from logitlab.pages.server.uploads import claim
from logitlab.pages.state.workspace import Workspace
from logitlab.pages.widgets.text import plain

from .bar import go_to_slide
from .format import LARGEST_FILE, Lesson
from .library import OWN, find_lesson, keep_own, lesson_paths

WORDS = ()
SIDEBAR = False


def show(work: Workspace) -> None:
    names = [*([OWN] if "own lesson" in st.session_state else []), *lesson_paths()]
    for name in names:
        try:
            _contents(work, name, find_lesson(name))
        except InputError as error:
            st.error(plain(error), icon=":material/error:")
    key = f"lesson file {st.session_state.setdefault('lesson files', 0)}"
    st.file_uploader(
        "Open a lesson file",
        key=key,
        on_change=_open_file,
        args=(work, key),
        max_upload_size=-(-LARGEST_FILE // 2**20),
        help="To make one, open Present at the top right of any page and save the view as a scene.",
    )


def _contents(work: Workspace, name: str, lesson: Lesson) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader(plain(lesson.title), anchor=False, width="content")
        st.button("Start", f"{name}-start", type="primary", on_click=_open, args=(work, name, 0))
        st.button("Full screen", f"{name}-present", on_click=_open, args=(work, name, 0, True))
        st.markdown(plain(lesson.about), width="stretch")
    with st.container(horizontal=True, gap="xsmall"):
        for place, slide in enumerate(lesson.slides):
            if slide.part == 1:
                label = plain(f"{slide.scene}. {slide.title}")
                st.button(label, f"{name}-{place}", on_click=_open, args=(work, name, place))


def _open(work: Workspace, name: str, place: int, presenting: bool = False) -> None:
    with work.reporting():
        go_to_slide(work, name, place)
        work.presenting = presenting


def _open_file(work: Workspace, key: str) -> None:
    if file := claim(key):
        st.session_state["lesson files"] += 1
        name, data = file
        with work.reporting():
            try:
                keep_own(data)
            except InputError as error:
                raise InputError(f"{name} cannot be opened. {error}") from None
