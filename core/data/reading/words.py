"""How a file was read, as one word of a link: JSON of the options that the user chose."""

import json
from typing import Any

from ...errors import InputError
from .options import ReadOptions


def write_options(options: ReadOptions) -> str:
    defaults = vars(ReadOptions())
    chosen = {name: value for name, value in vars(options).items() if value != defaults[name]}
    return json.dumps(chosen, ensure_ascii=False, separators=(",", ":")) if chosen else ""


def read_options(text: str) -> ReadOptions:
    try:
        chosen = json.loads(text or "{}")
        if all(_is_valid(name, value) for name, value in chosen.items()):
            return ReadOptions(**chosen)
    except (ValueError, TypeError, AttributeError, RecursionError):
        pass
    raise InputError("The link's way of reading the file cannot be used, so it is guessed.")


def _is_valid(name: str, value: Any) -> bool:
    if name == "header_row":
        return type(value) is int and value <= 10_000
    if name == "column_missing":
        return all(_is_valid("missing", [column, *words]) for column, words in value)
    if name in ("missing", "text_columns", "number_columns"):
        return all(isinstance(word, str) for word in value)
    return isinstance(value, bool if isinstance(getattr(ReadOptions, name), bool) else str)
