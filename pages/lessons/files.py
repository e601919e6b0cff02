"""Opening and saving lesson and project files in a tab."""

import re
from pathlib import PurePath

from logitlab.core import InputError
from logitlab.pages.server import sessions
from logitlab.pages.state.files import File
from logitlab.pages.state.link import Link
from logitlab.pages.state.workspace import Workspace
from logitlab.pages.widgets.downloads import file_button

from .format import read_lesson
from .project import SUFFIX, Project, gather, is_project, read_project, unpack_into, write_project


def open_file(work: Workspace, file: File) -> None:
    """Nothing that is open changes unless the whole file can be read."""
    try:
        content = file.content()
        is_whole = is_project(content) or file.name.endswith(SUFFIX)
        project = read_project(content) if is_whole else Project(Link(), read_lesson(content))
    except InputError as error:
        raise InputError(f"{file.name} cannot be opened. {error}") from None
    sessions.admit(work, file)
    if project.lesson and work.store.lesson:
        work.store.earlier_lessons.append(work.store.lesson)
    unpack_into(work.store, project)
    if is_whole:
        # With a lesson, the list of its scenes comes first; the set-up goes along to every page.
        work.open(project.link)
        if project.lesson:
            work.open(work.link_to("lessons"))


def project_button(work: Workspace) -> None:
    link, store, tables = work.link, work.store, work.tables.quiet()
    lesson = store.lesson

    def make() -> bytes:
        content = write_project(gather(link, lesson, tables))
        store.saved_lesson = lesson
        return content

    title = lesson.title if lesson else PurePath(link.words.get("file", "project")).stem
    file_button("Project file", file_stem(title) + SUFFIX, "application/zip", make)


def file_stem(title: str) -> str:
    return re.sub(r"\W+", "-", title.lower()).strip("-")[:60] or "lesson"
