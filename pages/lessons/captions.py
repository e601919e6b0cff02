"""A slide's words, with their figures taken from the runs that its link describes."""

from logitlab.core import InputError, Run
from logitlab.core.training.stepping import Position
from logitlab.pages.compare.racers import racer_run
from logitlab.pages.state.context import resolve
from logitlab.pages.state.link import Link
from logitlab.pages.state.tables import Tables
from logitlab.pages.views import packed, view_of

from .figures import Subject, fill_placeholders
from .format import TEXTS, Lesson


def slide_texts(lesson: Lesson, index: int, tables: Tables) -> dict[str, str]:
    """The caption, question and answer."""

    def subject(scope: str) -> Subject:
        if scope == "before" and not index:
            raise InputError("Nothing comes before the first scene.")
        link = lesson.slides[index - (scope == "before")].link
        context = resolve(link, tables)

        def run() -> Run:
            if scope.startswith("run"):
                return racer_run(context, int(scope.removeprefix("run")))
            return context.run()

        step = context.params.step() or Position(0)
        return Subject(run, link.words, step, lambda: subject("before").run(), link.page)

    return {key: fill_placeholders(getattr(lesson.slides[index], key), subject) for key in TEXTS}


def prefetch_slide(link: Link, tables: Tables) -> None:
    """Puts the slide's picture in the cache."""
    context = resolve(link, tables)
    if view := view_of(context):
        packed(context, view)
