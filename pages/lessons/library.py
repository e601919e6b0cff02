"""Finds lessons: the built-in ones, those in the LOGITLAB_LESSONS folder, and the user's own."""

import os
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path

import streamlit as st

from logitlab.core import InputError
from logitlab.pages import lessons
from logitlab.pages.state.workspace import unknown_words
from logitlab.pages.widgets.navigation import HOME, PAGES

from .format import LARGEST_FILE, Lesson, read_lesson

OWN = "own"
BUILT_IN = ("lecture", "examples", "failures")


def lesson_paths() -> dict[str, Path]:
    """By the word that links use. A mounted file replaces a built-in one of the same name."""
    paths = [Path(lessons.__file__).with_name(f"{name}.toml") for name in BUILT_IN]
    if folder := os.environ.get("LOGITLAB_LESSONS"):
        paths += sorted(Path(folder).glob("*.toml"))
    return {path.stem: path for path in paths}


def find_lesson(name: str) -> Lesson:
    if name == OWN and "own lesson" in st.session_state:
        return st.session_state["own lesson"]
    if not (path := lesson_paths().get(name)):
        raise InputError(
            f"There is no lesson “{name[:40]}” here. Open its file on the Lessons page."
        )
    try:
        return _read_file(path, path.stat().st_mtime_ns)
    except OSError as error:
        raise InputError(f"{path.name} cannot be read: {error.strerror}.") from None
    except InputError as error:
        raise InputError(f"{path.name} cannot be opened. {error}") from None


def keep_own(data: bytes) -> None:
    st.session_state["own lesson"] = read_lesson(data, find_page)


@lru_cache(maxsize=64)
def _read_file(path: Path, changed_at: int) -> Lesson:
    with path.open("rb") as file:  # one byte too many is enough for a refusal
        return read_lesson(file.read(LARGEST_FILE + 1), find_page)


def find_page(path: str, words: Mapping[str, str]) -> str:
    """A whole address copied from the browser works too, whatever folder the app is under."""
    name = "" if path.endswith("/") and path.strip("/") not in PAGES else path.strip("/")
    name = name.rpartition("/")[2] or HOME
    if name not in PAGES:
        raise InputError(f"its link leads to “{name}”, which is not one of {', '.join(PAGES)}.")
    if unknown := unknown_words(words, PAGES[name].module.WORDS):
        raise InputError(f"its link's word “{unknown[0]}” means nothing on the {name} page.")
    return name
