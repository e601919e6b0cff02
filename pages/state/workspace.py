"""The owner of a session's table, settings and step. Widgets and the address are views of it."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NamedTuple

import streamlit as st

from logitlab.core import Dataset, InputError, Run, Settings
from logitlab.core.link import SOURCE_WORDS, WORDS, read_source, write_words
from logitlab.core.ranges import screen_text
from logitlab.core.source import Source
from logitlab.core.training.stepping import Position

from .cache import CacheScope
from .params import View
from .results import Results

# Changing these does not start the run again.
SAME_RUN = {"threshold", "positive", "reference_class"}
# These decide what the coefficients are, so a chosen start does not outlive them.
MODEL_SHAPE = {"target", "one_vs_rest", "cut", "features", "categorical", "degree"}
COMMON_WORDS = ("charts", "by", "step", "update")
LESSON_WORDS = {"lesson", "scene", "part", "present"}


class Bookmark(NamedTuple):
    lesson: str
    scene: int
    part: int


# Streamlit and the uploader see to these.
UNREAD_WORDS = ("embed", "embed_options", "reading")


class Workspace:
    def __init__(self) -> None:
        self.source = Source()
        self.settings = self.results.dataset.settings
        self.step: Position | None = None  # None while playing
        self.plays_on = False  # from `step`, once it is reached
        self.page = ""
        self.views: defaultdict[str, View] = defaultdict(View)
        self.own: dict[str, Results] = {}  # the upload and the drawing
        self.own_settings: dict[str, Settings] = {}  # as each was left
        self.reading = ""  # how the upload was read, as a word of the link
        self.awaited: dict[str, str] | None = None  # a link that needs a table not yet here
        self.messages: list[str] = []  # shown once
        self.pending: tuple[str, Mapping[str, str]] | None = None  # a page and words to open
        self.bookmark: Bookmark | None = None
        self.presenting = False
        self.panels: dict[str, str] = {}  # the titles of the page's panels, by name
        self.shown_widgets: set[str] = set()  # their keys, since the page was opened
        self.open_sections: dict[str, bool] = {}  # of the sidebar
        self.jumps = 0  # how often the step was set from outside the player
        self.last_action = 0.0  # when the player's last action was made, by the browser's clock
        self.edited = False  # by a widget, in this rerun
        self._written: dict[str, str] | None = None

    @property
    def view(self) -> View:
        return self.views[self.page]

    @property
    def results(self) -> Results:
        if self.source.is_own:
            return self.own[self.source.dataset]
        return Results.built_in(self.source)

    @property
    def dataset(self) -> Dataset:
        return self.results.dataset

    def run(self) -> Run:
        return self.results.run(self.settings)

    def run_scope(self) -> CacheScope:
        return self.results.run_scope(self.settings)

    def change(self, **changes: Any) -> None:
        """Change some settings, and what cannot outlive them."""
        before = self.settings
        settings = before.but(**changes)
        changed = {name for name in changes if getattr(settings, name) != getattr(before, name)}
        if settings.start and "start" not in changes:
            is_softmax = len(self.results.design(before).classes) > 2
            if changed & MODEL_SHAPE or (is_softmax and settings.penalised != before.penalised):
                settings = settings.but(start=None)
        self.settings = settings
        if changed - SAME_RUN:
            self.step = None

    def steer(self, **changes: Any) -> None:
        """A new solver or rate: from here if paused under the microscope, else from the start."""
        epoch = self.step.epoch + bool(self.step.update) if self.step else 0
        if not (self.view.flag("microscope") and 0 < epoch < self.run().epochs):
            epoch = 0
        self.settings, self.step = self.settings.steered(epoch, **changes), None
        if epoch:
            self.go_to(Position(epoch), playing=True)

    def choose(self, source: Source) -> None:
        """Another dataset starts with its own settings; other options keep the user's."""
        before, old_defaults = self.source, self.dataset.settings
        if before.is_own:
            self.own_settings[before.dataset] = self.settings
        self.source, self.step, self.awaited = source, None, None
        defaults = self.dataset.settings
        if source.dataset != before.dataset:
            self.settings = self.own_settings.get(source.dataset, defaults)
        elif self.settings.l2 == old_defaults.l2:
            self.settings = self.settings.but(l2=defaults.l2)

    def adopt(self, kind: str, dataset: Dataset, settings: Settings | None = None) -> None:
        """Take a user's own table, "upload" or "drawing", and switch to it."""
        awaited = self.awaited
        self.own[kind] = Results.own(dataset)
        self.choose(Source(kind))
        self.settings = self.own_settings[kind] = settings or dataset.settings
        self.jumps += 1
        if awaited and awaited["dataset"] == kind:
            self._open_run(awaited)
            self.go_to(View(dict(awaited)).step())

    def go_to(self, step: Position | None, playing: bool = False) -> None:
        self.step, self.plays_on = step, playing
        self.jumps += 1

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Round a callback: a refused change becomes a message, and everything stays as it was."""
        self.edited = True
        try:
            yield
        except InputError as error:
            self.messages.append(screen_text(error))

    def view_link(self) -> dict[str, str]:
        """The words that bring back what the page shows."""
        if self.awaited:
            return {word: text for word, text in self.awaited.items() if word not in LESSON_WORDS}
        base = None if self.source.is_own else self.dataset.settings
        words = write_words(self.source, self.settings, base) | self.view.words
        if self.source.dataset == "upload" and self.reading:
            words["reading"] = self.reading
        if self.step and not self.plays_on:
            words["step"] = str(self.step.epoch)
            words |= {"update": str(self.step.update)} if self.step.update else {}
        return words

    def link(self) -> dict[str, str]:
        words = {"present": "true"} if self.presenting else {}
        if self.bookmark:
            words = {word: str(value) for word, value in self.bookmark._asdict().items()} | words
        return words | self.view_link()

    def write_link(self) -> None:
        self.edited, self._written = False, self.link()
        if st.query_params.to_dict() != self._written:
            st.query_params.from_dict(self._written)

    def new_address(self) -> dict[str, str] | None:
        """The address's words if the user, and not this workspace, put them there."""
        words = st.query_params.to_dict()
        # Right after a widget's change, the browser may still send the address from before.
        return words if words and words != self._written and not self.edited else None

    def open(self, words: Mapping[str, str], page_words: Collection[str]) -> None:
        """Follow a link on the current page. What it leaves unsaid is the dataset's default."""
        own = {word: words[word] for word in (*page_words, *COMMON_WORDS) if word in words}
        for word in unknown_words(words, page_words)[:3]:
            self.messages.append(f"The link's word “{word[:40]}” means nothing on this page.")
        self.views[self.page] = View(own, from_link=set(own))
        self._open_run(words)
        self.go_to(self.view.step())

    def _open_run(self, words: Mapping[str, str]) -> None:
        source = read_source(words, self.messages)
        if source.is_own and source.dataset not in self.own:
            self.awaited = {**words, "dataset": source.dataset}
            return
        self.choose(source)
        self.settings = self.results.settings_in(words, source.is_own, self.messages)


def unknown_words(words: Collection[str], page_words: Collection[str]) -> list[str]:
    known = {*page_words, *COMMON_WORDS, *LESSON_WORDS, *WORDS, *SOURCE_WORDS, *UNREAD_WORDS}
    return [word for word in words if word not in known]


def workspace() -> Workspace:
    if "workspace" not in st.session_state:
        st.session_state.workspace = Workspace()
    return st.session_state.workspace
