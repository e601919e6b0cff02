"""Bringing a table. Its bytes stay in the session, so that it can be read again another way."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import pyarrow as pa
import streamlit as st

from logitlab.core import Dataset, InputError
from logitlab.core.data.choices import carried_over
from logitlab.core.data.proposal import propose
from logitlab.core.data.reading import Question, Reading, ReadOptions, read_file
from logitlab.core.data.reading.words import read_options, write_options
from logitlab.core.data.reading.workbook import sheet_names
from logitlab.core.limits import limits
from logitlab.pages.server.uploads import claim
from logitlab.pages.state.workspace import Workspace
from logitlab.pages.widgets import progress
from logitlab.pages.widgets.callbacks import release_all
from logitlab.pages.widgets.navigation import go_to_page
from logitlab.pages.widgets.sidebar import section
from logitlab.pages.widgets.text import plain

from . import drawing
from .reading import reading_controls, reading_summary

PASTED = "Pasted cells"
LARGE_BYTES = 2**20


class File(NamedTuple):
    name: str
    data: bytes
    options: ReadOptions  # only what the user chose
    full_size: int | None = None  # if `data` is packed

    def packed(self) -> "File":
        """Once read, a large file is kept at half its size: it is seldom needed again."""
        if self.full_size or len(self.data) < LARGE_BYTES:
            return self
        data = pa.compress(self.data, "zstd", asbytes=True)
        return self._replace(data=data, full_size=len(self.data))

    def content(self) -> bytes:
        if self.full_size is None:
            return self.data
        return pa.decompress(self.data, self.full_size, "zstd", asbytes=True)


class Trouble(NamedTuple):
    """Why a file is waiting. The error itself is not kept: its traceback holds whole tables."""

    message: str
    option: str = ""  # of a question
    choices: dict[Any, str] | None = None
    sheets: tuple[str, ...] = ()


@dataclass
class Desk:
    """The file in use, and a newer one that does not replace it until it has been read."""

    file: File | None = None
    reading: Reading | None = None
    waiting: File | None = None
    trouble: Trouble | None = None
    arrivals: int = 0  # in the widgets' keys, so that they are empty again after each

    def put(self, file: File | None) -> None:
        self.waiting, self.trouble = file, None


def bring_table(work: Workspace) -> None:
    """The uploader and the box to paste in, and what became of the last thing brought."""
    desk = _desk()
    file_key, paste_key = f"file-{desk.arrivals}", f"paste-{desk.arrivals}"

    def receive(name: str, data: bytes) -> None:
        options = ReadOptions()
        with work.reporting():
            options = read_options((work.awaited or {}).get("reading", ""))
        desk.put(File(name, data, options))
        desk.arrivals += 1

    def take_file() -> None:
        if file := claim(file_key):
            receive(*file)

    def take_cells() -> None:
        receive(PASTED, st.session_state[paste_key].encode())

    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.file_uploader(
            "Drop in your own table: CSV, text, Excel or Parquet",
            key=file_key,
            on_change=take_file,
            max_upload_size=limits().file_mb,
            help="Only this browser tab can see it. It is never saved, and never part of a link.",
        )
        paste = st.popover("Paste cells", icon=":material/content_paste:", key=f"pad-{paste_key}")
        with paste, st.form(f"form-{paste_key}", border=False, width=480):
            st.text_area("Cells copied from a spreadsheet", key=paste_key, height=200)
            st.form_submit_button("Use these cells", on_click=take_cells)
    if desk.waiting and not desk.trouble:
        _read(work, desk, desk.waiting)
    if desk.waiting and desk.trouble:
        _explain(work, desk, desk.waiting, desk.trouble)


def how_it_was_read(work: Workspace) -> None:
    desk = _desk()
    if work.source.dataset != "upload" or not desk.file or not desk.reading:
        return
    file, reading = desk.file, desk.reading
    if notes := reading.notes:
        with st.container(height=140 if len(notes) > 5 else "content", border=False):
            st.info("  \n".join(map(plain, notes)), icon=":material/info:")
    st.caption(plain(reading_summary(reading)))
    if not desk.waiting:
        section("Change how it is read", lambda: _options(desk, file, reading))


def ask_for_table(work: Workspace) -> None:
    """In place of any page, while a link waits for the table that it was made with."""
    words = dict(work.awaited or {})
    if words.get("dataset") == "drawing":
        st.subheader("This link was made with a drawing", anchor=False)
        advice = "Upload the drawing if it was saved, or draw another"
    else:
        st.subheader("This link was made with an uploaded table", anchor=False)
        advice = "Bring the same table"
    st.write(f"A link holds settings, never data. {advice}, and the settings will be restored.")
    bring_table(work)
    with st.container(horizontal=True):
        if words.get("dataset") == "drawing" and st.button("Draw another", icon=":material/draw:"):
            drawing.begin(work, words)
            work.views["data"].set("tab", "draw")
            go_to_page("data")
        st.button("Use the built-in data instead", on_click=_leave_link, args=(work,))


def file_in_use() -> File | None:
    return _desk().file


def _desk() -> Desk:
    return st.session_state.setdefault("desk", Desk())


def _leave_link(work: Workspace, keep_file: bool = False) -> None:
    with work.reporting():
        work.awaited = None
        _desk().put(_desk().waiting if keep_file else None)


def _read(work: Workspace, desk: Desk, file: File) -> None:
    progress.tell(
        "Reading the file", 0.1, at_once=(file.full_size or len(file.data)) >= LARGE_BYTES
    )
    content = file.content()
    try:
        _adopt(work, desk, file, read_file(content, file.options))
    except InputError as error:
        asked = (error.option, dict(error.choices)) if isinstance(error, Question) else ("", {})
        desk.trouble = Trouble(str(error), *asked, sheet_names(content))
    else:
        release_all()
        st.rerun()


def _adopt(work: Workspace, desk: Desk, file: File, reading: Reading) -> None:
    table = reading.table
    table.attrs["notes"] = reading.notes
    if work.awaited and (target := work.awaited.get("target")) and target not in table.columns:
        message = f"It has no column “{target}”, which is the link's target."
        raise Question(message, "link", {})
    proposed = settings = propose(table).settings()
    # The same file read another way, or a corrected copy of it, keeps the user's choices.
    if desk.file and desk.reading:
        same_columns = desk.reading.table.columns.equals(table.columns)
        if same_columns or desk.file.data is file.data:
            in_use = work.source.dataset == "upload"
            before = work.settings if in_use else work.own_settings["upload"]
            if before != (first := work.own["upload"].dataset.settings):
                settings = carried_over(table, before, first)
    if work.awaited:
        work.awaited["dataset"] = "upload"
    desk.file, desk.reading = file.packed(), reading
    desk.put(None)
    work.reading = write_options(file.options)
    work.adopt("upload", Dataset(file.name, "", "", table, proposed), settings)


def _explain(work: Workspace, desk: Desk, file: File, trouble: Trouble) -> None:
    def answer(choice: Any) -> None:
        with work.reporting():
            desk.put(file._replace(options=replace(file.options, **{trouble.option: choice})))

    alert, icon = (st.warning, "help") if trouble.choices else (st.error, "error")
    alert(f"**{plain(file.name)}**: {plain(trouble.message)}", icon=f":material/{icon}:")
    with st.container(horizontal=True):
        for choice, label in (trouble.choices or {}).items():
            st.button(plain(label), f"answer-{choice}", on_click=answer, args=(choice,))
        if trouble.option == "link":
            st.button("Use it without the link's settings", on_click=_leave_link, args=(work, True))
        st.button("Cancel", type="tertiary", on_click=desk.put, args=(None,))
    earlier = desk.reading if desk.file and desk.file.data is file.data else None
    section("Change how it is read", lambda: _options(desk, file, earlier))


def _options(desk: Desk, file: File, reading: Reading | None) -> None:
    def apply(options: ReadOptions) -> None:
        if current := desk.waiting or desk.file:
            desk.put(current._replace(options=options))

    reading_controls(file.options, reading, apply, desk.trouble.sheets if desk.trouble else ())
