"""What surrounds every page: the link, the sidebar, messages and progress."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

import streamlit as st

from logitlab.core import InputError
from logitlab.core.lazy import imported
from logitlab.pages.lessons import bar as lecture
from logitlab.pages.state.workspace import Workspace, workspace

from . import header, progress, sidebar
from .navigation import Page, go_to_page
from .text import plain


def surround(page: Page, run_page: Callable[[], None]) -> None:
    work = workspace()
    if work.page != page.name:
        work.page, work.edited, work.step = page.name, False, None
        work.shown_widgets.clear()
    styles, corner = st.container(key="styles"), st.container(key="corner", horizontal=True)
    with progress.bar():
        _follow_links(work, page)
        styles.html(_style("shell.css") + work.presenting * _style("presenting.css"))
        notices = st.container()
        with st.container():
            lecture.bar(work)
        work.panels = {}
        try:
            if work.awaited:
                imported("logitlab.pages.data.upload").ask_for_table(work)
            else:
                if getattr(page.module, "SIDEBAR", True) and not work.presenting:
                    with st.sidebar:
                        sidebar.draw(work, getattr(page.module, "ANY_SOLVER", False))
                run_page()
        except InputError as error:
            st.error(plain(error), icon=":material/error:")
    if not work.presenting:
        with corner:
            header.tools(work)
    for message in (*work.messages, *work.view.problems):
        notices.warning(plain(message), icon=":material/warning:")
    work.messages.clear()
    work.view.problems.clear()
    work.write_link()
    lecture.look_ahead(work)


def _follow_links(work: Workspace, page: Page) -> None:
    """Opens what the address or a lesson asks for, and brings the address up to date."""
    if not work.pending and (words := work.new_address()):
        lecture.follow_address(work, words)
    if work.pending:
        if work.pending[0] != page.name:
            go_to_page(work.pending[0])
        work.open(work.pending[1], page.module.WORDS)
        work.pending = None
    work.write_link()


@cache
def _style(name: str) -> str:
    return f"<style>{Path(__file__).with_name(name).read_text(encoding='utf-8')}</style>"
