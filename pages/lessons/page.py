"""Lessons: the lecture, worked examples, failures, and the lecturer's own."""

from functools import partial

import streamlit as st

from logitlab.core import InputError
from logitlab.pages.state.files import File
from logitlab.pages.state.workspace import Workspace
from logitlab.pages.widgets import controls
from logitlab.pages.widgets.text import plain
from logitlab.pages.widgets.uploader import uploader

from .bar import go_to_slide
from .format import MAX_FILE_BYTES, Lesson, read_lesson
from .library import OWN_LESSON, find_lesson, lesson_paths


def render(work: Workspace) -> None:
    for name in [*([OWN_LESSON] if work.store.lesson else []), *lesson_paths()]:
        try:
            _contents(work, name, find_lesson(name, work.store))
        except InputError as error:
            st.error(plain(error), icon=":material/error:")
    uploader(
        "Open a lesson file",
        "lesson",
        partial(_keep, work),
        max_upload_size=-(-MAX_FILE_BYTES // 2**20),
        help="To make one, open Present at the top right of any page and save the view as a scene.",
    )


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


def _keep(work: Workspace, file: File) -> None:
    try:
        work.store.lesson = read_lesson(file.content())
    except InputError as error:
        raise InputError(f"{file.name} cannot be opened. {error}") from None
