"""Finds lessons: the built-in ones, those in the LOGITLAB_LESSONS folder, and the user's own."""

import os
from functools import lru_cache
from pathlib import Path

from logitlab.core import InputError
from logitlab.pages import lessons
from logitlab.pages.state.store import TabStore

from .format import MAX_FILE_BYTES, Lesson, read_lesson

OWN_LESSON = "own"
BUILT_IN = ("lecture", "examples", "failures")


def lesson_paths() -> dict[str, Path]:
    """By the word that links use. A mounted file replaces a built-in one of the same name."""
    paths = [Path(lessons.__file__).with_name(f"{name}.toml") for name in BUILT_IN]
    if folder := os.environ.get("LOGITLAB_LESSONS"):
        paths += sorted(Path(folder).glob("*.toml"))
    return {path.stem: path for path in paths}


def find_lesson(name: str, store: TabStore | None = None) -> Lesson:
    if name == OWN_LESSON and store and store.lesson:
        return store.lesson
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


@lru_cache(maxsize=64)
def _read_file(path: Path, changed_at: int) -> Lesson:
    with path.open("rb") as file:  # one byte too many is enough for a refusal
        return read_lesson(file.read(MAX_FILE_BYTES + 1))
