"""The one way that a file comes in: it is received, read, and asked about until it can be used."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from logitlab.core import InputError
from logitlab.core.data.reading import Question, Reading, ReadOptions
from logitlab.core.data.reading.workbook import sheet_names
from logitlab.core.ranges import screen_text
from logitlab.pages.server import sessions
from logitlab.pages.server.uploads import claim
from logitlab.pages.state.files import File, PendingFile
from logitlab.pages.state.workspace import Workspace

from . import controls
from .reading import reading_controls
from .session import workspace
from .text import plain

Use = Callable[[File, ReadOptions], None]


def uploader(label: str, name: str, receive: Callable[[File], object], **widget: Any) -> None:
    """A file uploader that passes each file to `receive`, and is then empty again."""
    work = workspace()
    counter = f"files for {name}"

    def take(value: object) -> None:
        if file := claim(value):
            work.controls[counter] += 1
            receive(file)

    key = f"file-{name}-{work.history.id}-{work.controls.setdefault(counter, 0)}"
    st.file_uploader(label, **controls.on_change(key, take), **widget)


def hold(work: Workspace, name: str, file: File, options: ReadOptions) -> None:
    """Keeps a new file until `settle` reads it."""
    sessions.admit(work, file)
    read_again(work, name, file, options)


def read_again(work: Workspace, name: str, file: File, options: ReadOptions) -> None:
    work.store.pending[name] = PendingFile(file, options)


def changing_options(
    work: Workspace, name: str, file: File, shown: ReadOptions
) -> Callable[[ReadOptions], None]:
    """Reads the file again with a change to the options shown, on top of any not yet read."""

    def apply(options: ReadOptions) -> None:
        pending = work.store.pending.get(name)
        if pending and pending.file.id == file.id and not pending.message:
            changes = {k: v for k, v in vars(options).items() if v != getattr(shown, k)}
            options = replace(pending.options, **changes)
        read_again(work, name, file, options)

    return apply


def read_pending(work: Workspace, name: str, use: Use) -> str:
    """Passes an unread file to `use`, and reruns the page. Otherwise returns why that failed."""
    pending, failed = work.store.pending.get(name), None
    if not pending or pending.message:
        return ""
    try:
        use(pending.file, pending.options)
    except (InputError, MemoryError) as error:
        asked = (error.option, dict(error.choices)) if isinstance(error, Question) else ("", {})
        sheets = sheet_names(pending.file.content())
        failed = PendingFile(pending.file, pending.options, screen_text(error), *asked, sheets)
    with work.lock:
        # Reading takes a while, in which the user may have brought another file.
        if work.store.pending.get(name) is pending:
            del work.store.pending[name]
            work.store.pending |= {name: failed} if failed else {}
    if not failed:
        st.rerun()
    return f"{failed.file.name}: {failed.message}" if failed else ""


def settle(
    work: Workspace,
    name: str,
    use: Use,
    earlier: Callable[[File], Reading | None] = lambda file: None,
) -> None:
    """Passes the pending file to `use`, or says why it cannot be used and offers what may help.

    `earlier` gives a reading of the same file that did work, if there is one.
    """
    read_pending(work, name, use)
    if pending := work.store.pending.get(name):
        _explain(work, name, pending, earlier(pending.file))


def _explain(work: Workspace, name: str, pending: PendingFile, earlier: Reading | None) -> None:
    retry = changing_options(work, name, pending.file, pending.options)

    def answer(choice: Any) -> None:
        retry(replace(pending.options, **{pending.option: choice}))

    alert, icon = (st.warning, "help") if pending.choices else (st.error, "error")
    alert(f"**{plain(pending.file.name)}**: {plain(pending.message)}", icon=f":material/{icon}:")
    with st.container(horizontal=True):
        for choice, label in pending.choices.items():
            controls.button(plain(label), partial(answer, choice), f"answer {choice}")
        controls.button("Cancel", partial(work.store.pending.pop, name, None), type="tertiary")
    controls.section(
        "Change how it is read",
        lambda: reading_controls(pending.options, earlier, retry, pending.sheets),
    )
