"""Finds what would go wrong in a lesson before a class sees it."""

from collections.abc import Iterator
from functools import partial

from logitlab.core import InputError
from logitlab.pages.state.context import resolve
from logitlab.pages.state.link import Link
from logitlab.pages.state.tables import TableMissing, Tables
from logitlab.pages.views import packed, view_of

from .captions import figure_text, right_number
from .lesson import Lesson
from .markup import placeholders


def lesson_problems(lesson: Lesson, tables: Tables) -> list[str]:
    """It works out every scene, which also leaves them in the cache."""
    problems = []
    for index, slide in enumerate(lesson.slides):
        tables.progress.report(f"Checking scene {slide.scene}", index / len(lesson.slides))
        where = f"Scene {slide.scene}" + (slide.part > 1) * f", part {slide.part}"
        problems += [f"{where}: {text}" for text in slide_problems(lesson, index, tables)]
    return problems


def slide_problems(lesson: Lesson, index: int, tables: Tables) -> list[str]:
    slide = lesson.slides[index]
    links = [
        slide.link,
        *([slide.link.but(charts=slide.answer_charts)] * bool(slide.answer_charts)),
    ]
    try:
        found = [problem for link in links for problem in _link_problems(link, tables)]
    except TableMissing:
        name = slide.link.words.get("file")
        needed = f"the file “{name}”" if name else "a table of your own"
        return [f"It needs {needed}, which is not here. A project file holds its tables."]
    except InputError as error:
        return [str(error)]
    figure = partial(figure_text, lesson, index, tables)
    for placeholder in dict.fromkeys(each for text in slide.texts for each in placeholders(text)):
        try:
            figure(placeholder)
        except InputError as error:
            found.append(f"The figure {{{placeholder.name}}} cannot be worked out. {error}")
    if slide.number and not found:
        try:
            right_number(slide.number, figure)
        except InputError as error:
            found.append(f"Its right answer must be a number. {error}")
    return list(dict.fromkeys(found))


def _link_problems(link: Link, tables: Tables) -> Iterator[str]:
    problems: list[str] = []
    context = resolve(link, tables, problems)
    yield from problems
    context.params.step()
    if view := view_of(context):
        titles = packed(context, view).titles
        if "charts" not in context.params.invalid:
            for name in set(context.params.names("charts")) - titles.keys():
                yield f"There is no chart “{name[:40]}”. The charts here are {', '.join(titles)}."
    yield from context.params.invalid.values()
