"""The pages, and going from one to another."""

from dataclasses import dataclass
from types import ModuleType
from typing import Any

import streamlit as st

from logitlab.core.lazy import imported
from logitlab.pages.state.workspace import workspace


@dataclass(frozen=True)
class Page:
    """A module of `pages`, imported on its first visit.

    It has `show(work)`; `WORDS`, its own words in a link; and `SIDEBAR = False` if the run's
    settings mean nothing to it.
    """

    name: str

    @property
    def module(self) -> ModuleType:
        return imported(f"logitlab.pages.{self.name}.page")

    def show(self) -> None:
        self.module.show(workspace())

    def entry(self) -> Any:
        """As `st.navigation`, `st.page_link` and `st.switch_page` take it."""
        return st.Page(
            self.show,
            title=self.name.capitalize(),
            url_path=self.name,
            default=self.name == HOME,
        )


HOME = "train"
PAGES = {
    name: Page(name) for name in (HOME, "compare", "evaluate", "interpret", "data", "concepts")
}
PAGES["lessons"] = Page("lessons")


def go_to_page(name: str) -> None:
    """Not from a callback. The workspace goes along."""
    st.switch_page(PAGES[name].entry())
