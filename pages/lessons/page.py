"""Lessons: the lecture, worked examples, failures, and the lecturer's own."""

from functools import partial

import streamlit as st

from logitlab.core import InputError
from logitlab.pages.state.workspace import Workspace
from logitlab.pages.widgets import controls
from logitlab.pages.widgets.text import plain
from logitlab.pages.widgets.uploader import uploader

from .bar import go_to_slide
from .checks import lesson_problems
from .files import open_file, project_button
from .lesson import Lesson
from .library import BUILT_IN, OWN_LESSON, find_lesson, lesson_paths


def render(work: Workspace) -> None:
    for name in [*([OWN_LESSON] if work.store.lesson else []), *lesson_paths()]:
        try:
            _contents(work, name, lesson := find_lesson(name, work.store))
            if name not in BUILT_IN and (problems := lesson_problems(lesson, work.tables)):
                st.warning("  \n".join(map(plain, problems)), icon=":material/warning:")
        except InputError as error:
            st.error(plain(error), icon=":material/error:")
    uploader(
        "Open a lesson or project file",
        "lesson",
        partial(open_file, work),
        help="To make one, open Present at the top right of any page and save the view as a scene.",
    )
    project_button(work)


def _contents(work: Workspace, name: str, lesson: Lesson) -> None:
    def start(index: int, presenting: bool = False) -> None:
        go_to_slide(work, name, index)
        work.set(present=presenting or None)

    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader(plain(lesson.title), anchor=False, width="content")
        controls.button("Start", partial(start, 0), f"{name} start", type="primary")
        controls.button("Full screen", partial(start, 0, True), f"{name} present")
        st.markdown(plain(lesson.about), width="stretch")
    with st.container(horizontal=True, gap="xsmall"):
        for index, slide in enumerate(lesson.slides):
            if slide.part == 1:
                label = plain(f"{slide.scene}. {slide.title}")
                controls.button(label, partial(start, index), f"{name} {index}")
