"""The owner of a session's table, settings and step. Widgets and the address are views of it."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import streamlit as st

from core import Dataset, InputError, Run, Settings
from core.link import SOURCE_WORDS, WORDS, read_settings, read_source, write_words
from core.ranges import Range
from core.settings import RANGES
from core.source import Source
from core.stepping import Position, Stepper

from .cache import Shelf
from .results import Results
from .view import View

# Changing these does not start the run again.
SAME_RUN = {"threshold", "positive", "reference_class"}
# These decide what the coefficients are, so a chosen start does not outlive them.
MODEL_SHAPE = {"target", "one_vs_rest", "cut", "features", "categorical", "degree"}
COMMON_WORDS = ("charts", "by", "step", "update")


class Workspace:
    def __init__(self) -> None:
        self.source = Source()
        self.settings = self.results.dataset.settings
        self.step: Position | None = None  # None while playing
        self.page = ""
        self.views: defaultdict[str, View] = defaultdict(View)
        self.own: dict[str, Results] = {}  # the upload and the drawing
        self.own_settings: dict[str, Settings] = {}  # as each was left
        self.awaited: dict[str, str] | None = None  # a link that needs a table not yet here
        self.messages: list[str] = []  # shown once
        self.presenting = False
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

    def run_shelf(self) -> Shelf:
        return self.results.run_shelf(self.settings)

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
            self._open_step(View(dict(awaited)))

    def go_to(self, step: Position | None) -> None:
        self.step = step
        self.jumps += 1

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Round a callback: a refused change becomes a message, and everything stays as it was."""
        self.edited = True
        try:
            yield
        except InputError as error:
            self.messages.append(str(error))

    def link(self) -> dict[str, str]:
        """The words that bring back what is on screen."""
        if self.awaited:
            return self.awaited
        base = None if self.source.is_own else self.dataset.settings
        words = write_words(self.source, self.settings, base) | self.view.words
        if self.step:
            words["step"] = str(self.step.epoch)
            words |= {"update": str(self.step.update)} if self.step.update else {}
        return words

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
        for word in words.keys() - {*own, *WORDS, *SOURCE_WORDS, "embed", "embed_options"}:
            self.messages.append(f"The link's word “{word[:40]}” means nothing on this page.")
        self.views[self.page] = View(own, from_link=set(own))
        self._open_run(words)
        self._open_step(self.view)

    def _open_run(self, words: Mapping[str, str]) -> None:
        source = read_source(words, self.messages)
        if source.is_own and source.dataset not in self.own:
            self.awaited = {**words, "dataset": source.dataset}
            return
        self.choose(source)
        base = self.dataset.settings
        if source.is_own and words.get("target") in self.dataset.table.columns:
            base = Settings(target=words["target"])

        def check(settings: Settings) -> None:
            Stepper(self.results.problem(settings).objective, settings).first()

        self.settings = read_settings(words, base, self.messages, check)

    def _open_step(self, view: View) -> None:
        epoch = view.number("step", Range(0, RANGES["epochs"].high), -1)
        update = view.number("update", Range(0, RANGES["batch_size"].high), 0)
        view.set("step", None)
        view.set("update", None)
        self.go_to(None if epoch < 0 else Position(int(epoch), int(update)))


def workspace() -> Workspace:
    if "workspace" not in st.session_state:
        st.session_state.workspace = Workspace()
    return st.session_state.workspace
