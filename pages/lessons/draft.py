"""The lesson that a tab is writing."""

from logitlab.core import InputError
from logitlab.pages.state.link import LESSON_PARAMS, Link
from logitlab.pages.state.workspace import Workspace

from .edits import EMPTY
from .format import read_lesson, write_lesson
from .lesson import Lesson
from .project import gather


def draft(work: Workspace) -> Lesson:
    return work.store.lesson or EMPTY


def commit(work: Workspace, lesson: Lesson, is_new: bool = False) -> None:
    """Refuses a lesson that could not be saved and opened again."""
    project = gather(Link(), lesson, work.tables)
    if project.lesson:
        try:
            read_lesson(write_lesson(project.lesson).encode())
        except InputError as error:
            raise InputError(f"The lesson could not be saved with this change. {error}") from None
    work.store.lesson = draft(work)  # so that the first change can be undone
    keep = work.store.open_lesson if is_new else work.store.set_lesson
    keep(project.lesson or lesson, project.tables)


def open_editor(work: Workspace, index: int = 0) -> None:
    link = work.link_to("lessons").without(LESSON_PARAMS)
    work.open(link.but(edit=index + 1), is_foreign=False)


def say_if_replacing(work: Workspace, lesson: Lesson | None) -> None:
    if lesson and work.store.has_unsaved_lesson and lesson != draft(work):
        title = draft(work).title
        work.messages.append(f"Your lesson “{title}” was not saved. Undo brings it back.")
