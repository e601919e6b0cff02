"""A slide's words, with their figures taken from the runs that its link describes."""

from collections.abc import Mapping

from logitlab.core import InputError, Run, Settings
from logitlab.core.link import read_source
from logitlab.core.training.stepping import Position
from logitlab.pages.compare.field import racer_run
from logitlab.pages.state.params import View
from logitlab.pages.state.results import Results

from .figures import Subject, fill_placeholders
from .format import TEXTS, Lesson, Slide


def slide_texts(
    lesson: Lesson, place: int, own: Mapping[str, Results]
) -> tuple[dict[str, str], Settings | None]:
    """The caption, question and answer; and the slide's settings, if its table is here."""
    slide = lesson.slides[place]

    def subject(scope: str) -> Subject:
        if scope == "before" and not place:
            raise InputError("Nothing comes before the first scene.")
        chosen = lesson.slides[place - 1] if scope == "before" else slide
        results, settings = _described(chosen, own)
        view = View(dict(chosen.words))

        def run() -> Run:
            if scope.startswith("run"):
                return racer_run(results, settings, view, int(scope.removeprefix("run")))
            return results.run(settings)

        step = view.step() or Position(0)
        return Subject(run, chosen.words, step, lambda: subject("before").run(), chosen.page)

    texts = {key: fill_placeholders(getattr(slide, key), subject) for key in TEXTS}
    try:
        return texts, _described(slide, own)[1]
    except InputError:
        return texts, None


def rehearse(slide: Slide) -> None:
    """Puts the slide's runs in the cache."""
    results, settings = _described(slide, {})
    if "run1" in slide.words:
        racer_run(results, settings, View(dict(slide.words)), 1)
    else:
        results.run(settings)


def _described(slide: Slide, own: Mapping[str, Results]) -> tuple[Results, Settings]:
    source = read_source(slide.words, [])
    if source.is_own and source.dataset not in own:
        raise InputError("The table is not here yet.")
    results = own[source.dataset] if source.is_own else Results.built_in(source)
    return results, results.settings_in(slide.words, source.is_own, [])
