"""Lessons: a gallery of them, or the editor of the user's own."""

from dataclasses import replace
from functools import partial

import streamlit as st

from logitlab.core import InputError
from logitlab.pages.player.component import component
from logitlab.pages.state.cache import CacheScope
from logitlab.pages.state.store import TabStore
from logitlab.pages.state.tables import Tables
from logitlab.pages.state.workspace import Workspace
from logitlab.pages.widgets import controls
from logitlab.pages.widgets.publishing import publish_button
from logitlab.pages.widgets.text import plain
from logitlab.pages.widgets.uploader import uploader

from . import editor
from .bar import go_to_slide
from .checks import lesson_problems
from .draft import commit, draft, open_editor, say_if_replacing
from .edits import EMPTY
from .files import open_file
from .lesson import Lesson
from .library import BUILT_IN, OWN_LESSON, find_lesson, is_built_in, lesson_paths
from .pictures import cover

MAX_PROBLEMS = 5


def render(work: Workspace) -> None:
    if "edit" in work.link.words:
        editor.render(work)
    else:
        _gallery(work)


def _gallery(work: Workspace) -> None:
    with st.container(horizontal=True, vertical_alignment="center", key="lesson-tools"):
        new = partial(_start_from, work, EMPTY)
        controls.button("Write a new lesson", new, type="primary", icon=":material/add:")
        if work.store.earlier_lessons or work.store.later_lessons:
            editor.undo_buttons(work)
        st.space("stretch")
        st.markdown("Open a lesson or project file", width="content")
        label, receive = "Open a lesson or project file", partial(open_file, work)
        uploader(label, "lesson", receive, label_visibility="collapsed", width=300)
    names = [OWN_LESSON] * bool(draft(work).slides)
    names += sorted(lesson_paths(), key=lambda name: name in BUILT_IN)
    cards = []
    with st.container(key="gallery"):
        for number, name in enumerate(names):
            with st.container(border=True, gap="xsmall", height="stretch"):
                try:
                    lesson = find_lesson(name, work.store)
                except InputError as error:
                    st.error(plain(error), icon=":material/error:")
                    continue
                picture = st.container(key=f"cover-{number}")
                _card(work, name, lesson)
                cards.append((name, lesson, picture, st.container()))
    # The slow parts come last, so that every lesson can be started meanwhile.
    for name, lesson, picture, _ in cards:
        if data := cover(lesson, _tables_for(work, name)):
            with picture:
                component("picture")(key=f"picture-{name.encode().hex()}", data=data)
    for name, lesson, _, notes in cards:
        if problems := _problems(work, name, lesson):
            more = len(problems) - MAX_PROBLEMS
            lines = [*problems[:MAX_PROBLEMS], *[f"And {more} more."] * (more > 0)]
            notes.warning("  \n".join(map(plain, lines)), icon=":material/warning:")


def _card(work: Workspace, name: str, lesson: Lesson) -> None:
    def start(index: int, presenting: bool = False) -> None:
        go_to_slide(work, name, index)
        work.set(present=presenting or None)

    st.subheader(plain(lesson.title), anchor=False)
    if lesson.about or name == OWN_LESSON:
        st.markdown(plain(lesson.about or "Your lesson."))
    with st.container(horizontal=True, gap="xsmall"):
        controls.button("Start", partial(start, 0), f"{name} start", type="primary")
        controls.button("Full screen", partial(start, 0, True), f"{name} present")
        if name == OWN_LESSON:
            controls.button("Edit", partial(open_editor, work))
            editor.save_menu(work, "Save…")
        else:
            controls.button("Edit a copy", partial(_start_from, work, lesson), f"{name} copy")
        publish_button(work, name)
    with st.container(gap=None):
        for index, slide in enumerate(lesson.slides):
            if slide.part == 1:
                label = plain(f"{slide.scene}. {slide.title}")
                controls.button(label, partial(start, index), f"{name} {index}", type="tertiary")


def _start_from(work: Workspace, lesson: Lesson) -> None:
    say_if_replacing(work, lesson)
    commit(work, lesson, is_new=True)
    open_editor(work)


def _tables_for(work: Workspace, name: str) -> Tables:
    """The server's lessons are seen as by a visitor with no tables, so one result serves all."""
    if name == OWN_LESSON:
        return work.tables
    return replace(work.tables, own=TabStore(work.store.new_cache))


def _problems(work: Workspace, name: str, lesson: Lesson) -> list[str]:
    """Checked once for each version of a lesson, and of the tables at hand."""
    if is_built_in(name):
        return []
    tables = _tables_for(work, name)
    key = ("problems", repr(lesson), frozenset(filter(tables.source, lesson.table_ids)))
    check = partial(lesson_problems, lesson, tables)
    if name != OWN_LESSON:
        return CacheScope(tables.shared, progress=tables.progress).get(key, check)
    # A scene that names no table means the last one in use.
    own_key = key, [words.get("table") for words in work.store.last_words.values()]
    if work.controls.get("checked lesson", (None,))[0] != own_key:
        work.controls["checked lesson"] = own_key, check()
    return work.controls["checked lesson"][1]
