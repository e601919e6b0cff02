"""The lesson file. docs/lessons.md describes it; a file of any earlier format must keep opening."""

import json
import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode

from logitlab.core import InputError, Settings
from logitlab.core.link import read_list, read_settings, read_source
from logitlab.pages.state.link import Link, Value
from logitlab.pages.views import views_module

from .figures import check_placeholders

FORMAT = 1
MAX_FILE_BYTES = 200_000
TEXTS = ("caption", "question", "answer")
_CHARTS = ("charts", "answer_charts")
_PART_KEYS = dict.fromkeys(("link", "button", *TEXTS), str) | dict.fromkeys(_CHARTS, list)
_SCENE_KEYS = _PART_KEYS | {"title": str, "then": list}
_LESSON_KEYS = {"format": int, "title": str, "about": str, "scene": list}
_KINDS = {str: "text in quotes", list: "a list", int: "a whole number"}


@dataclass(frozen=True)
class Slide:
    """A scene, or one of the `then` parts that follow it."""

    scene: int  # both count from 1
    part: int
    title: str
    link: Link
    caption: str = ""
    question: str = ""
    answer: str = ""
    button: str = ""  # the label of the button that leads to it
    answer_charts: tuple[str, ...] = ()  # shown in place of the link's, once the answer is

    def answer_words(self, is_answered: bool) -> dict[str, Value]:
        """The link's words that change as the answer is shown or hidden."""
        words: dict[str, Value] = {"answer": is_answered or None}
        if self.answer_charts:
            words["charts"] = self.answer_charts if is_answered else self.link.words.get("charts")
        return words


@dataclass(frozen=True, eq=False)
class Lesson:
    title: str
    about: str
    slides: tuple[Slide, ...]

    def index_of(self, scene: int, part: int = 1) -> int | None:
        numbers = [(slide.scene, slide.part) for slide in self.slides]
        return numbers.index((scene, part)) if (scene, part) in numbers else None


def read_lesson(data: bytes) -> Lesson:
    if len(data) > MAX_FILE_BYTES:
        raise InputError(f"A lesson file can be at most {MAX_FILE_BYTES // 1000} kB.")
    try:
        text = data.decode("utf-8-sig")
        content = tomllib.loads(text)
    except UnicodeDecodeError as error:
        where = data.count(b"\n", 0, error.start) + 1
        raise InputError(f"Line {where} is not UTF-8 text. Save the file as UTF-8.") from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"The file is not valid TOML: {error}.") from None
    except ValueError:  # an integer with too many digits to convert
        raise InputError("The file has a very long number. Text must be in quotes.") from None
    if content.get("format") != FORMAT:
        raise InputError(f"Its first line must be format = {FORMAT}, the format of this release.")
    _check_keys(content, _LESSON_KEYS, ("title", "scene"), "The top of the file")

    starts = re.finditer(r"^[ \t]*\[\[\s*scene(\.then)?\s*\]\]", text, re.MULTILINE)
    lines = (text.count("\n", 0, start.start()) + 1 for start in starts)
    slides = []
    for number, scene in enumerate(content["scene"], start=1):
        following = scene.get("then") if isinstance(scene, dict) else None
        parts = [scene, *(following if isinstance(following, list) else ())]
        for part, entry in enumerate(parts, start=1):
            line = next(lines, None)
            location = (
                f"Scene {number}" + (part > 1) * f", part {part}" + bool(line) * f" (line {line})"
            )
            keys, needed = (_PART_KEYS, ("link",)) if part > 1 else (_SCENE_KEYS, ("title", "link"))
            _check_keys(entry, keys, needed, location)
            try:
                slides.append(_slide(number, part, scene["title"], entry))
            except InputError as error:
                raise InputError(f"{location}: {error}") from None
    return Lesson(content["title"], content.get("about", ""), tuple(slides))


def _check_keys(
    entry: Any, kinds: Mapping[str, type], needed: tuple[str, ...], location: str
) -> None:
    if not isinstance(entry, dict):
        raise InputError(f"{location}: start it with a line [[scene]] or [[scene.then]].")
    for key, value in entry.items():
        if key not in kinds:
            raise InputError(f"{location}: “{key}” is not one of {', '.join(kinds)}.")
        if not isinstance(value, kinds[key]):
            raise InputError(f"{location}: {key} must be {_KINDS[kinds[key]]}.")
    for key in needed:
        if not entry.get(key):
            raise InputError(f"{location}: it needs a {key}.")


def _slide(scene: int, part: int, title: str, entry: dict[str, Any]) -> Slide:
    link = Link.parse(entry["link"])
    try:
        charts, answer_charts = (tuple(map(str, entry.get(key, ()))) for key in _CHARTS)
    except ValueError:  # a hexadecimal integer with too many digits to print
        raise InputError("charts must be a list of names in quotes.") from None
    if charts:
        link = link.but(charts=charts)
    words = link.words
    problems: list[str] = []
    read_source(words, problems)
    read_settings(words, Settings(target="", solver="gd"), problems)
    if problems:
        raise InputError(problems[0].replace(", so it has its default", ""))
    if unknown := link.unknown_words(views_module(link.page).QUERY_PARAMS):
        raise InputError(f"its link's word “{unknown[0]}” means nothing on the {link.page} page.")
    texts = {key: " ".join(entry.get(key, "").split()) for key in (*TEXTS, "button")}
    for key in TEXTS:
        check_placeholders(texts[key])
    return Slide(scene, part, title, link, answer_charts=answer_charts, **texts)


def scene_text(title: str, path: str, words: Mapping[str, str]) -> str:
    """A view as a scene, ready to paste into a lesson file."""
    query = urlencode({word: text for word, text in words.items() if word != "charts"}, safe=",:;")
    entries: dict[str, Any] = {"title": title, "link": f"{path}?{query}"}
    entries |= {"charts": read_list(words.get("charts", ""))} | dict.fromkeys(TEXTS, "")
    lines = [f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in entries.items()]
    return "\n".join(["[[scene]]", *lines, ""])


def lesson_text(scenes: str) -> str:
    return f'format = {FORMAT}\ntitle = "My lesson"\n\n{scenes}'
