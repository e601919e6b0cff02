"""Following a lesson: which slide is open, and the bar that shows its words."""

import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st

from logitlab.core import InputError
from logitlab.core.lazy import imported
from logitlab.core.ranges import Range
from logitlab.pages.state.params import View
from logitlab.pages.state.workspace import LESSON_WORDS, Bookmark, Workspace

from .captions import rehearse, slide_texts
from .format import Lesson
from .library import BUILT_IN, find_lesson


def go_to_slide(work: Workspace, name: str, place: int) -> None:
    slide = find_lesson(name).slides[place]
    work.bookmark = Bookmark(name, slide.scene, slide.part)
    work.pending = slide.page, slide.words


def follow_address(work: Workspace, words: dict[str, str]) -> None:
    """An address that names only a lesson and scene opens that scene."""
    view = View(dict(words), work.messages, set(words))
    work.presenting, work.bookmark = view.flag("present"), None
    work.pending = work.page, words
    if "lesson" not in words:
        return
    scene, part = (int(view.number(word, Range(1, 9999), 1)) for word in ("scene", "part"))
    try:
        place = find_lesson(words["lesson"]).place_of(scene, part)
    except InputError as error:
        work.messages.append(str(error))
        return
    if place is None:
        work.messages.append("The lesson has no such scene, so it starts from its first.")
    go_to_slide(work, words["lesson"], place or 0)
    if words.keys() - LESSON_WORDS:
        work.pending = work.page, words


def _reading(work: Workspace) -> tuple[Lesson, int] | None:
    """The open lesson and the place in it, unless its file has gone or lost that scene."""
    if not work.bookmark:
        return None
    with suppress(InputError):
        lesson = find_lesson(work.bookmark.lesson)
        if (place := lesson.place_of(*work.bookmark[1:])) is not None:
            return lesson, place
    work.bookmark = None
    return None


def bar(work: Workspace) -> None:
    reading = _reading(work)
    if not reading and not work.presenting:
        return
    data: dict[str, Any] = {"presenting": work.presenting, "qr": st.session_state.pop("qr", None)}
    if reading:
        lesson, place = reading
        slide, following = lesson.slides[place], lesson.slides[place + 1 : place + 2]
        texts, settings = slide_texts(lesson, place, work.own)
        data["slide"] = texts | {
            "id": list(work.bookmark or ()),
            "place": place,
            "count": len(lesson.slides),
            "number": f"{slide.scene}/{lesson.slides[-1].scene}",
            "title": slide.title,
            "next": following[0].button if following else "",
            "strayed": (slide.page, settings) != (work.page, work.settings),
        }
    _component()(key="lesson-bar", data=data, on_event_change=lambda: _hear(work))


def look_ahead(work: Workspace) -> None:
    """Trains the next slide's runs while the room looks at this one."""
    reading = _reading(work)
    if not reading or not work.bookmark or work.bookmark.lesson not in BUILT_IN:
        return
    lesson, place = reading
    if place + 1 < len(lesson.slides) and st.session_state.get("looked ahead") != work.bookmark:
        st.session_state["looked ahead"] = work.bookmark
        # The pause lets this slide reach the browser first.
        timer = threading.Timer(0.3, rehearse, (lesson.slides[place + 1],))
        timer.daemon = True
        timer.start()


def _hear(work: Workspace) -> None:
    event, reading = st.session_state.get("lesson-bar", {}).get("event") or {}, _reading(work)
    with work.reporting():
        if "go" in event and reading and work.bookmark:
            place = min(max(int(event["go"]), 0), len(reading[0].slides) - 1)
            go_to_slide(work, work.bookmark.lesson, place)
        if "present" in event:
            work.presenting = bool(event["present"])
        if "close" in event:
            work.bookmark, work.presenting = None, False
            work.view.set("charts", None)
        if "qr" in event:
            st.session_state["qr"] = qr_code(str(event["qr"]))


def qr_code(address: str) -> dict[str, str]:
    segno = imported("segno")
    try:
        code = segno.make_qr(address, error="l")
    except segno.DataOverflowError:
        raise InputError("This link is too long for a QR code.") from None
    return {"address": address, "image": code.svg_data_uri(light="#fff", omitsize=True)}


@cache
def _component() -> Callable[..., Any]:
    parts = {
        kind: Path(__file__).with_name(f"lesson_bar.{kind}").read_text(encoding="utf-8")
        for kind in ("html", "css", "js")
    }
    return st.components.v2.component("logitlab_lesson_bar", isolate_styles=True, **parts)
