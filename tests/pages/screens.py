"""The player spec that a lesson's link gives, and what it displays at the link's frame."""

import html
import re
from dataclasses import dataclass

import numpy as np

from logitlab.pages.charts.marks import Label, PerFrame
from logitlab.pages.charts.spec import PlayerSpec, Text
from logitlab.pages.lessons.captions import slide_words
from logitlab.pages.lessons.format import TEXTS
from logitlab.pages.views import View, spec_of, view_of
from tests.pages.linking import context_at


@dataclass
class Screen:
    spec: PlayerSpec
    frame: int

    def now(self, value):
        return value.frames[self.frame] if isinstance(value, PerFrame) else value

    def panel(self, name):
        return next(panel for panel in self.spec.panels if panel.name == name)

    @property
    def text(self):
        """Everything that is printed, apart from the axes."""
        spec, timeline = self.spec, self.spec.timeline
        words = [spec.stats_html, spec.headline_html, spec.footer_html]
        indices = np.unravel_index(self.frame, [len(d.values) for d in spec.sliders] or [10**9])
        words += [slider.labels[at] for slider, at in zip(spec.sliders, indices, strict=False)]
        words += [f"Epoch {timeline.positions[self.frame].epoch:,}"] if timeline else []
        for panel in spec.panels:
            if isinstance(panel, Text):
                words += [panel.title, panel.html]
            else:
                words += [panel.title, panel.note, *(key.label for key in panel.keys)]
                words += [mark.text for mark in panel.marks if isinstance(mark, Label)]
        markup = " ".join(map(self.now, words))
        return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", markup)).split())


def screen_of(slide, answered=True):
    """A timeline is at the link's step, or else at its end."""
    context = context_at(slide.link.but(**slide.answer_words(answered)))
    view, step = view_of(context), context.params.step()
    spec = spec_of(context, view)
    assert set(context.params.names("charts")) <= {panel.name for panel in spec.panels}
    if spec.timeline:
        if step and step not in spec.timeline.positions:
            replayed = View(lambda: view.replay(step, bool(step.update)))
            spec = spec_of(context, replayed)
        steps = spec.timeline.positions
        return Screen(spec, steps.index(step or steps[-1]))
    frame = 0
    for slider in spec.sliders:
        value = view.sliders[slider.name][0]
        index = list(slider.values).index(slider.start if value is None else value)
        frame = frame * len(slider.values) + index
    return Screen(spec, frame)


def slide_texts(lesson, index, tables):
    """The caption, question and answer as they read on screen."""
    words = slide_words(lesson, index, tables)
    return {key: html.unescape(re.sub(r"<[^>]*>", "", words[key])) for key in TEXTS}
