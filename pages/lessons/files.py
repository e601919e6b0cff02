"""Opening and saving lesson and project files in a tab."""

import re
from functools import partial
from pathlib import PurePath

import streamlit as st

from logitlab.core import InputError
from logitlab.pages.server import sessions
from logitlab.pages.state.files import File
from logitlab.pages.state.link import Link
from logitlab.pages.state.workspace import Workspace
from logitlab.pages.widgets.downloads import file_button
from logitlab.pages.widgets.text import plain

from .draft import draft, say_if_replacing
from .format import read_lesson, write_lesson
from .project import SUFFIX, Project, gather, read_project, unpack_into, write_project

LESSON_SUFFIX = ".toml"
OTHER_KIND = (
    f"It is not a project ({SUFFIX}) or a lesson ({LESSON_SUFFIX}). A table goes on the Data page, "
    "and a published page opens in the browser."
)


def is_project_or_lesson(file: File) -> bool:
    """By its name, to which a browser or a mail program may have added `.zip`."""
    return file.name.lower().removesuffix(".zip").endswith((SUFFIX, LESSON_SUFFIX))


def open_file(work: Workspace, file: File) -> None:
    """Nothing that is open changes unless the whole file can be read."""
    try:
        content = file.content()
        # A project is a ZIP archive, and a lesson file is text.
        is_whole = file.name.lower().endswith(SUFFIX) or content.startswith(b"PK")
        project = read_project(content) if is_whole else Project(Link(), read_lesson(content))
    except InputError as error:
        why = error if is_project_or_lesson(file) else OTHER_KIND
        raise InputError(f"{file.name} cannot be opened. {why}") from None
    sessions.admit(work, file)
    say_if_replacing(work, project.lesson)
    unpack_into(work.store, project)
    if is_whole:
        work.open(project.link)
    if project.lesson:
        # The gallery comes first; the set-up goes along to every page.
        work.open(work.link_to("lessons"))


def project_entry(work: Workspace) -> None:
    """For the header's Save menu."""
    _project_button(work, "Project file")
    st.caption("Your tables, set-up, kept models and lesson. Open it on Data or Lessons.")


def save_buttons(work: Workspace) -> None:
    """The ways to take the user's lesson away."""
    lesson = draft(work)
    _project_button(work, "Save as a project file")
    st.caption("The lesson with its tables, your set-up and your kept models.")
    if lesson.table_ids:
        st.caption("A lesson file would not do: it cannot hold the tables of your own.")
        return
    file_button(
        "Save as a lesson file",
        file_stem(lesson.title) + LESSON_SUFFIX,
        "application/toml",
        partial(write_lesson, lesson),
        partial(work.store.mark_saved, lesson),
    )
    st.caption("Only the lesson, as text. That is enough, since it uses built-in data.")


def _project_button(work: Workspace, label: str) -> None:
    link, lesson, tables = work.link, work.store.lesson, work.tables.quiet()
    try:
        project = gather(link, lesson, tables)
    except InputError as error:
        st.warning(plain(error), icon=":material/warning:")
        return
    name = PurePath(link.words.get("file", "project")).stem
    file_button(
        label,
        file_stem(project.lesson.title if project.lesson else name) + SUFFIX,
        "application/zip",
        partial(write_project, project),
        partial(work.store.mark_saved, lesson),
    )


def file_stem(title: str) -> str:
    return re.sub(r"\W+", "-", title.lower()).strip("-")[:60] or "lesson"
