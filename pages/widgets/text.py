"""Users' text for Streamlit, whose labels and messages are Markdown."""

import re

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
# After unescaping, Streamlit still turns these into arrows, emoji, icons and links.
_REWRITTEN = re.compile(
    r"(?<=<)(?=[-=])|(?<=-)(?=[->])|(?<=[>~])(?==)|(?<=:)(?=[\w+/-]+[:\[]|//)|(?<=www)(?=\.)|(?<=@)"
)
WORD_JOINER = "\u2060"


def plain(text: object) -> str:
    """Markdown that displays `text` as typed."""
    unbroken = " ".join(str(text).splitlines())
    return _PUNCTUATION.sub(r"\\\g<0>", _REWRITTEN.sub(WORD_JOINER, unbroken))
