"""What surrounds every page: the link, the sidebar, messages and progress."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

import streamlit as st

from core import InputError

from . import progress, sidebar
from .navigation import Page
from .text import plain
from .workspace import workspace


def surround(page: Page, run_page: Callable[[], None]) -> None:
    work = workspace()
    if work.page != page.name:
        work.page, work.edited, work.step = page.name, False, None
    st.html(style_sheet("shell.css"))
    with progress.bar():
        if words := work.new_address():
            work.open(words, page.module.WORDS)
        work.write_link()
        notices = st.container()
        try:
            if work.awaited:
                from .upload import ask_for_table

                ask_for_table(work)
            else:
                if getattr(page.module, "SIDEBAR", True) and not work.presenting:
                    with st.sidebar:
                        sidebar.draw(work)
                run_page()
        except InputError as error:
            st.error(plain(error), icon=":material/error:")
    for message in (*work.messages, *work.view.problems):
        notices.warning(plain(message), icon=":material/warning:")
    work.messages.clear()
    work.view.problems.clear()
    work.write_link()


@cache
def style_sheet(name: str) -> str:
    return f"<style>{Path(__file__).with_name(name).read_text(encoding='utf-8')}</style>"
