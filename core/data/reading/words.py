"""How a file was read, as one word of a link: JSON of the options that the user chose."""

import json
from typing import Any

from ...errors import InputError
from .options import ReadOptions


def write_options(options: ReadOptions) -> str:
    defaults = vars(ReadOptions())
    chosen = {name: value for name, value in vars(options).items() if value != defaults[name]}
    if options.missing is not None:
        chosen["keep_default_missing"] = options.keep_default_missing
    return json.dumps(chosen, ensure_ascii=False, separators=(",", ":")) if chosen else ""


def read_options(text: str) -> ReadOptions:
    try:
        chosen = json.loads(text or "{}")
        if all(_is_valid(name, value) for name, value in chosen.items()):
            # In a link, `missing` is the whole list unless the link says otherwise.
            return ReadOptions(**{"keep_default_missing": "missing" not in chosen} | chosen)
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
    return isinstance(value, str if name in ("sheet", "encoding", "separator", "decimal") else bool)
