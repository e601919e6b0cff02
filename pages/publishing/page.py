"""A publication's HTML: the words come first, so that they show while the rest is read."""

import json
from base64 import b64encode
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from logitlab.pages.player.offline import html_page, inline
from logitlab.pages.player.packing import fingerprint, pack
from logitlab.pages.player.scripts import bundle, plotly_script

from .pictures import Picture

_FOLDER = Path(__file__).parent


@dataclass(frozen=True)
class Section:
    """A slide of a lesson, or a section of a report."""

    scene: int
    part: int
    words: Mapping[str, Any]  # as browser/slide.js takes them
    pictures: Sequence[Picture] = ()  # a second replaces the first once the answer is shown
    html: str = ""  # stands between the words and the picture
    has_answer: bool = False
    button: str = ""


def publication_html(
    title: str, about: str, sections: Sequence[Section], is_report: bool = False
) -> str:
    """A report is only ever laid out as a document."""
    parts = {"plotly": _packed_plotly()}

    def stored(content: bytes) -> str | None:
        if not content:
            return None
        parts[name := f"part-{fingerprint(content)}"] = content
        return name

    def described(picture: Picture) -> dict[str, Any]:
        return {
            "spec": stored(picture.spec),
            "replay": stored(picture.replay),
            "cue": picture.cue,
            "previews": {
                name: [[value, stored(content)] for value, content in stops]
                for name, stops in picture.previews.items()
            },
        }

    slides = [
        {
            **{name: getattr(each, name) for name in ("scene", "part", "words", "html", "button")},
            "hasAnswer": each.has_answer,
            "pictures": [described(picture) for picture in each.pictures],
        }
        for each in sections
    ]
    content = json.dumps({"title": title, "about": about, "slides": slides, "isReport": is_report})
    script = inline(f"{bundle('published.js')}\nnew Publication({content});")
    body = [_text("page.html"), f'<script type="module" async>{script}</script>']
    for name, part in parts.items():
        body.append(f'<script type="text/plain" id="{name}">{b64encode(part).decode()}</script>')
    style = f".chrome {{ {_text('../lessons/lesson_bar.css')} }}\n{_text('page.css')}"
    return html_page(title, style, "\n".join(body))


@cache
def _packed_plotly() -> bytes:
    return pack(plotly_script())


def _text(name: str) -> str:
    return (_FOLDER / name).read_text(encoding="utf-8")
