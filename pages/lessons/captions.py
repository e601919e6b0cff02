"""A slide's words, with their figures taken from the runs that its link describes."""

from collections.abc import Callable
from functools import partial
from html import escape
from typing import Any

import numpy as np

from logitlab.core import InputError, Run
from logitlab.core.link import read_number
from logitlab.pages.compare.racers import racer_run
from logitlab.pages.state.context import resolve
from logitlab.pages.state.link import Link
from logitlab.pages.state.tables import Tables
from logitlab.pages.views import packed, view_of

from .figures import FIGURES
from .lesson import Lesson
from .markup import PLACEHOLDER, Placeholder, to_html
from .subject import Subject

DEFAULT_TOLERANCE = 0.02  # as a share of the right number


def figure_text(lesson: Lesson, index: int, tables: Tables, placeholder: Placeholder) -> str:
    """Raises InputError if the slide's run has no such figure."""

    def subject(scope: str) -> Subject:
        if scope == "before" and not index:
            raise InputError("Nothing comes before the first scene.")
        context = resolve(lesson.slides[index - (scope == "before")].link, tables)

        def run() -> Run:
            if scope.startswith("run"):
                return racer_run(context, int(scope.removeprefix("run")))
            return context.run()

        return Subject(context, run, lambda: subject("before").run())

    if placeholder.name not in FIGURES:
        raise InputError("There is no such figure. For plain braces, write {{ and }}.")
    with np.errstate(all="ignore"):
        return FIGURES[placeholder.name](subject(placeholder.scope), placeholder.argument)


def right_number(text: str, figure: Callable[[Placeholder], str]) -> tuple[str, float]:
    """A slide's `number` as it is printed, and its value: that of 25% is 25."""
    digits = text
    if (found := PLACEHOLDER.fullmatch(text)) and found[2]:
        text = figure(Placeholder(found[1] or "", found[2], found[3].strip()))
        digits = text.replace(",", "")  # in a figure, a comma marks thousands
    value = read_number(digits.removesuffix("%"))
    if not np.isfinite(value):
        raise InputError(f"“{text[:40]}” is not a number.")
    return text, value


def read_tolerance(typed: str, number: str, figure: Callable[[Placeholder], str]) -> float | None:
    """In the right number's units. “5%” is a share of it, unless it is a percentage itself."""
    if not (typed := typed.strip()):
        return None
    amount = abs(read_number(typed.removesuffix("%"), typed=True))
    if not typed.endswith("%"):
        return amount
    text, value = right_number(number, figure)
    return amount if text.endswith("%") else float(f"{amount * abs(value) / 100:.3g}")


def slide_words(lesson: Lesson, index: int, tables: Tables) -> dict[str, Any]:
    """What browser/slide.js shows. A figure that cannot be had is replaced by the reason."""
    slide, strict = lesson.slides[index], partial(figure_text, lesson, index, tables)

    def figure(placeholder: Placeholder) -> str:
        try:
            return strict(placeholder)
        except InputError as error:
            return f"[{placeholder.name}: {error}]"

    def html(text: str) -> str:
        try:
            return to_html(text, figure)
        except InputError as error:
            return escape(f"{text} [{error}]")

    words: dict[str, Any] = {
        "number": f"{slide.scene}/{lesson.slides[-1].scene}",
        "title": slide.title,
        "caption": html(slide.caption),
        "question": html(slide.question),
        "answer": html(slide.answer),
        "choices": [
            {"text": html(each.text), "correct": each.correct, "feedback": html(each.feedback)}
            for each in slide.choices
        ],
        "expected": None,
    }
    if slide.number:
        try:
            text, value = right_number(slide.number, strict)
        except InputError as error:
            words["answer"] += escape(f" [number: {error}]")
        else:
            margin = DEFAULT_TOLERANCE * abs(value) if slide.tolerance is None else slide.tolerance
            scale = 100 if text.endswith("%") else 1
            low, high = (value - margin) / scale, (value + margin) / scale
            words["expected"] = {"text": text, "low": low, "high": high}
    return words


def prefetch_slide(link: Link, tables: Tables) -> None:
    """Puts the slide's picture in the cache."""
    context = resolve(link, tables)
    if view := view_of(context):
        packed(context, view)
