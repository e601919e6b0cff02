"""What surrounds every page: the link, the sidebar, messages and progress."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from pathlib import Path

import streamlit as st

from core import InputError

from . import progress, sidebar
from .text import plain
from .workspace import Workspace, workspace


@dataclass(frozen=True)
class Page:
    """A module of `pages` with `show(work)`, and `WORDS`: its own words in a link."""

    name: str
    title: str
    icon: str

    @property
    def words(self) -> Collection[str]:
        return import_module(f"pages.{self.name}").WORDS

    @property
    def show(self) -> Callable[[Workspace], None]:
        return import_module(f"pages.{self.name}").show

    def run(self) -> None:
        work = workspace()
        if work.page != self.name:
            work.page, work.edited = self.name, False
            work.step = None
        st.html(_style())
        with progress.bar():
            if words := work.new_address():
                work.open(words, self.words)
            work.write_link()
            notices = st.container()
            with st.sidebar:
                sidebar.draw(work)
            try:
                (_ask_for_table if work.awaited else self.show)(work)
            except InputError as error:
                st.error(plain(error), icon=":material/error:")
        for message in (*work.messages, *work.view.problems):
            notices.warning(plain(message), icon=":material/warning:")
        work.messages.clear()
        work.view.problems.clear()
        work.write_link()


def _ask_for_table(work: Workspace) -> None:
    from .upload import ask_for_table

    ask_for_table(work)


@cache
def _style() -> str:
    return f"<style>{Path(__file__).with_name('shell.css').read_text(encoding='utf-8')}</style>"
