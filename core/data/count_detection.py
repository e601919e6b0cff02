"""Whether a table that nobody has described holds counts, from its columns' names and values."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import pandas as pd

from ..settings import COUNT_KEYWORDS
from . import vocabulary as words
from .columns import is_numeric, name_words

# Tables of counts have few columns. In wider ones, such names are usually those of features.
MAX_COLUMNS = 12


class Counts(NamedTuple):
    """One way to read a table as counts."""

    keyword: str  # of `Settings`: frequency, trials or failures
    column: str
    successes: str | None = None  # the target, for trials and failures
    sure: bool = True


def count_keywords(counts: Counts | None) -> dict[str, Any]:
    """The three keywords of `Settings` for this reading."""
    return dict.fromkeys(COUNT_KEYWORDS) | ({counts.keyword: counts.column} if counts else {})


def detect_counts(table: pd.DataFrame, left_out: dict[str, str]) -> Counts | None:
    """The likeliest reading, if any. `left_out` is the table's `left_out_columns`."""
    if table.shape[1] > MAX_COLUMNS:
        return None
    names = [name for name in table.columns if holds_counts(table[name])]
    found = [
        *_trials(table, names, left_out),
        *_failures(names),
        *_frequencies(table, names, left_out),
    ]
    return max(found, key=lambda counts: counts.sure, default=None)


def holds_counts(column: pd.Series) -> bool:
    """Whether the values are whole numbers of 0 or more, and some are above 1."""
    if not is_numeric(column):
        return False
    return _is_rare((column < 0) | (column % 1 > 0)) and bool((column > 1).any())


def _is_rare(is_invalid: pd.Series) -> bool:
    """One slip must not hide a table of counts: training then refuses it, and names the row."""
    return bool(is_invalid.sum() <= (len(is_invalid) > 4))


def _trials(table: pd.DataFrame, names: list[str], left_out: dict[str, str]) -> Iterator[Counts]:
    """A column named like n, and one that is never above it: named as an event, or beside it."""
    position = table.columns.tolist().index
    for trials in [name for name in names if _is_named(words.TRIALS, name)]:
        below = [
            name
            for name in names
            if name != trials
            and _is_rare(table[name] > table[trials])
            and not words.has(words.PREDICTOR, name_words(name))
        ]
        events = [name for name in below if _names_an_event(name)]
        beside = [
            n for n in below if abs(position(n) - position(trials)) == 1 and n not in left_out
        ]
        for name in events or beside:
            yield Counts("trials", trials, name, sure=len(events) == 1)


def _failures(names: list[str]) -> Iterator[Counts]:
    """Two columns with opposite names, such as dead and alive, or cured and not cured."""
    for successes in names:
        for failures in names:
            if successes != failures and _are_opposites(successes, failures):
                yield Counts("failures", failures, successes)


def _frequencies(
    table: pd.DataFrame, names: list[str], left_out: dict[str, str]
) -> Iterator[Counts]:
    """A column beside others that list each combination of their values once."""
    levels = table.nunique()
    for name in sorted(names, key=lambda name: not _is_named(words.FREQUENCY, name)):
        others = [other for other in table.columns if other != name and other not in left_out]
        if len(others) < 2 or any(2 * levels[other] > len(table) + 1 for other in others):
            continue
        if table.duplicated(others).any():
            continue
        filled = len(table) / math.prod(int(levels[other]) for other in others)
        is_named = _is_named(words.FREQUENCY, name)
        if filled >= (0.2 if is_named else 1):
            yield Counts("frequency", name, sure=is_named and filled >= 0.5)


def _is_named(pattern: words.Pattern, name: str) -> bool:
    return bool(pattern.fullmatch("".join(name_words(name))))


def _names_an_event(name: str) -> bool:
    parts = name_words(name)
    patterns = (words.SUCCESSES, words.ADVERSE_EVENT, words.OTHER_EVENT)
    is_denied = words.has(words.NEGATION, parts[:1]) and parts[0] not in ("n", "no")
    return not is_denied and any(words.has(pattern, parts) for pattern in patterns)


def _are_opposites(event: str, other: str) -> bool:
    first, second = ("".join(name_words(name)) for name in (event, other))
    if second in (f"{prefix}{first}" for prefix in ("no", "not", "non", "un")):
        return True
    return any(yes.fullmatch(first) and no.fullmatch(second) for yes, no in words.OPPOSITES)
