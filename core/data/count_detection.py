"""Whether a table that nobody has described holds counts, from its columns' names and values."""

import math
from collections.abc import Iterator
from itertools import pairwise, permutations
from typing import Any, NamedTuple

import pandas as pd

from ..settings import COUNT_KEYWORDS
from . import vocabulary as words
from .columns import is_numeric, name_words

# Tables of counts have few columns. In wider ones, such names are usually those of features.
MAX_COLUMNS = 12
# Points of evidence for successes out of trials: enough to ask, and enough not to.
_LIKELY, _SURE = 3, 4
_FEW_GROUPS = 100
_LEAST_FILLED = 0.2

_INDIVIDUALS = "case people person individual subject patient respondent"
# These two match a whole name, without its spaces.
_FREQUENCY = words.any_of(f"f fr freq* frequencies count cnt n number num nobs {_INDIVIDUALS}")
_TRIALS = words.any_of(
    "n m n?tot n?total totaln *trial *exposed *tested *examined *inspected *atrisk *attempt "
    "number num s(ample)?size groupsize denom* k init available"
)
# These two match a word of a name.
_GROUP_SIZE = words.any_of(
    f"n[a-z]* tot* *size pop* sample* initial *treated sown planted seed egg litter {_INDIVIDUALS} "
    "animal insect plant student applicant game shot sent offered"
)
_SUCCESSES = words.any_of("y r yes event n?case positive pos incidence resp response")
_OPPOSITES = tuple(
    (words.any_of(event), words.any_of(other))
    for event, other in {
        "yes y": "no",
        "success*": "fail*",
        "pass passed": "fail failed",
        "dead died death killed": "alive live lived living surviv*",
        "case": "control",
        "admit* accepted approved": "reject* denied",
        "pos positive": "neg negative",
        "present": "absent",
        "ill sick disease diseased infected": "healthy well",
        "correct right": "incorrect wrong",
        "win won": "loss losses lost",
        "hit made": "miss misses missed",
        "agree for favou?r": "disagree against oppose",
    }.items()
)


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
    varying = [name for name in names if name not in left_out]
    found = [
        *(Counts("failures", b, a) for a, b in permutations(names, 2) if _are_opposites(a, b)),
        *_trials(table, names, left_out),
        *_frequencies(table, names, left_out),
        *_unnamed_pairs(table, varying, left_out),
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
    """A column named like a group's size, and the likeliest of those that are never above it."""
    position = table.columns.tolist().index
    points = {}
    for successes, trials in permutations(names, 2):
        is_named, is_event = _is_named(_TRIALS, trials), _names_an_event(successes)
        if not (is_named or words.has(_GROUP_SIZE, name_words(trials))):
            continue
        if not is_event and (successes in left_out or _is_named(words.PREDICTOR, successes)):
            continue
        part, whole = table[successes], table[trials]
        if _is_rare(part > whole) and (part < whole).any():
            is_beside = abs(position(successes) - position(trials)) == 1
            # Where the two ranges meet, it is hardly luck that one stays below the other.
            ranges_meet = bool(part.max() >= 0.9 * whole.min())
            is_short = len(table) <= _FEW_GROUPS
            points[successes, trials] = 2 * is_event + is_named + is_beside + ranges_meet + is_short
    most = max([_LIKELY, *points.values()])
    best = [pair for pair in points if points[pair] == most]
    for successes, trials in best:
        yield Counts("trials", trials, successes, sure=most >= _SURE and len(best) == 1)


def _frequencies(
    table: pd.DataFrame, names: list[str], left_out: dict[str, str]
) -> Iterator[Counts]:
    """A column beside others that list each combination of their values once."""
    for name in sorted(names, key=lambda name: not _is_named(_FREQUENCY, name)):
        filled = _share_of_combinations(table, [name, *left_out])
        is_named = _is_named(_FREQUENCY, name)
        if filled >= (_LEAST_FILLED if is_named else 1):
            yield Counts("frequency", name, sure=is_named and filled >= 0.5)


def _unnamed_pairs(
    table: pd.DataFrame, names: list[str], left_out: dict[str, str]
) -> Iterator[Counts]:
    """Two columns side by side, beside others that list most combinations of their values once."""
    for first, second in pairwise(table.columns):
        is_pair = first in names and second in names
        if is_pair and _share_of_combinations(table, [first, second, *left_out]) >= 0.8:
            yield Counts("failures", second, first, sure=False)


def _share_of_combinations(table: pd.DataFrame, ignored: list[str]) -> float:
    """The share of the other columns' combinations that have a row: 0 if few do, or one has two."""
    others = table.drop(columns=ignored)
    # The first rows rule out most long tables.
    head = others.head(1000)
    if others.shape[1] < 2 or head.duplicated().any():
        return 0
    if _LEAST_FILLED * math.prod(head.nunique().tolist()) > len(table):
        return 0
    levels = others.nunique().tolist()
    if 2 * max(levels) > len(table) + 1 or others.duplicated().any():
        return 0
    return float(len(table) / math.prod(levels))


def _is_named(pattern: words.Pattern, name: str) -> bool:
    return bool(pattern.fullmatch("".join(name_words(name))))


def _names_an_event(name: str) -> bool:
    parts = name_words(name)
    is_denied = words.has(words.NEGATION, parts[:1]) and parts[0] not in ("n", "no")
    return not is_denied and (words.has(_SUCCESSES, parts) or words.names_an_event(parts))


def _are_opposites(event: str, other: str) -> bool:
    """Whether the names are such as dead and alive, nyes and nno, or cured and not cured."""
    first, second = ("".join(name_words(name)) for name in (event, other))
    if second in (f"{prefix}{first}" for prefix in ("no", "not", "non", "un", "a")):
        return True
    return any(
        yes.fullmatch(first.removeprefix(prefix)) and no.fullmatch(second.removeprefix(prefix))
        for prefix in ("", "n", "num")
        for yes, no in _OPPOSITES
    )
