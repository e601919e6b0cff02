"""How likely each column is to be the outcome, from its name, position and values.

It is a conditional logit: a column's score is the sum of the weights of the signs that it shows,
and the softmax of the scores is each column's chance. docs/benchmarks.md measures it.
"""

import math
import re
from collections import Counter

import pandas as pd

from ..limits import limits
from . import vocabulary as words
from .columns import is_numeric, name_words

MAX_NUMBERED_CLASSES = 10
# Fitted on the benchmark's development tables, then rounded. R's tables tend to put the
# outcome first and other collections last, so the two ends are set to weigh alike.
WEIGHTS = {
    "named as the target": 8.0,
    "a word for target or status": 3.0,
    "named as a status": 1.5,
    "a word for an event": 3.5,
    "named as an event": 0.5,
    "a past participle": 0.5,
    "a word for a predictor": -1.5,
    "named as a predictor": -1.5,
    "one of a series": -1.0,
    "the others are a series": 2.0,
    "first": 1.5,
    "last": 2.0,
    "at an end of many columns of two values": -0.5,
    "follows a time": 1.0,
    "the first column of two values": 0.5,
    "beside another of two values": -0.5,
    "two values": 1.5,
    "three or more labels": 0.5,
    "many values": -2.5,
    "labels name an event": 1.0,
    "labels name a predictor": -2.5,
    "classes of equal size": -1.5,
    "a class is very rare": -1.0,
}


def rank_targets(sample: pd.DataFrame) -> dict[str, float]:
    """Each of these usable columns with its chance of being the outcome, the likeliest first.

    Measurements come last, with a chance of 0: where to cut one in two is always a guess.
    """
    signs = _signs_of(sample)
    others = [name for name in map(str, sample.columns[::-1]) if name not in signs]
    numeric = {name for name in others if is_numeric(sample[name])}
    others.sort(key=lambda name: (name not in numeric, not is_named_target(name)))
    odds = {name: math.exp(sum(map(WEIGHTS.__getitem__, shown))) for name, shown in signs.items()}
    total = sum(odds.values()) + math.exp(_measurement_score(list(sample.columns), numeric))
    ranked = sorted(odds, key=odds.__getitem__)[::-1]  # of equals, the later column first
    return {name: odds.get(name, 0.0) / total for name in [*ranked, *others]}


def _measurement_score(columns: list[str], measurements: set[str]) -> float:
    """The score of the rival answer, that the outcome is a measurement and not a class."""
    plausible = {
        name
        for name in measurements
        if not any(words.has(known, name_words(name)) for known in (words.PREDICTOR, words.TIME))
    }
    if not plausible:
        return -0.5
    return 1.0 if plausible.isdisjoint([columns[0], columns[-1]]) else 2.5


def is_measurement(column: pd.Series) -> bool:
    """Whether a column's numbers are amounts, rather than codes for classes."""
    if not is_numeric(column) or (levels := column.nunique()) <= 2:
        return False
    if levels <= MAX_NUMBERED_CLASSES and levels <= column.count() / 2:
        return False
    if (column.dropna() % 1 != 0).any() or levels > limits().classes:
        return True
    return bool(column.value_counts().min() < 2)


def _signs_of(sample: pd.DataFrame) -> dict[str, list[str]]:
    """For each column that could hold classes, the keys of `WEIGHTS` that are true of it."""
    names = list(sample.columns)
    levels = sample.nunique().clip(lower=2).to_dict()
    most = limits().classes
    holds_classes = {n: levels[n] <= most and not is_measurement(sample[n]) for n in names}
    stems = Counter(map(_stem, names))
    binary = [name for name in names if levels[name] == 2]

    def signs(index: int, name: str) -> dict[str, bool]:
        before, after = names[max(index - 1, 0) : index], names[index + 1 : index + 2]
        return {
            **_name_signs(name),
            **_value_signs(sample[name]),
            "first": not before,
            "last": not after,
            "at an end of many columns of two values": len(binary) > 3 and not (before and after),
            "the first column of two values": binary[:1] == [name],
            "beside another of two values": any(levels[n] == 2 for n in before + after),
            "follows a time": any(
                not holds_classes[n] and words.has(words.TIME, name_words(n)) for n in before
            ),
            "one of a series": stems[_stem(name)] > 1,
            "the others are a series": len(stems) == 2 < len(names) and stems[_stem(name)] == 1,
        }

    return {
        name: [sign for sign, is_shown in signs(index, name).items() if is_shown]
        for index, name in enumerate(names)
        if holds_classes[name]
    }


def _name_signs(name: str) -> dict[str, bool]:
    parts = [word.rstrip("0123456789") or word for word in name_words(name)]
    is_event = words.has(words.ADVERSE_EVENT, parts) or words.has(words.OTHER_EVENT, parts)
    is_predictor = words.has(words.PREDICTOR, parts)
    return {
        "named as the target": is_named_target(name),
        "a word for target or status": not is_named_target(name)
        and not is_predictor  # marital status
        and (words.has(words.TARGET, parts) or words.has(words.STATE, parts)),
        "a word for an event": is_event,
        "named as an event": len(parts) == 1 and is_event,
        "named as a status": len(parts) == 1 and words.has(words.STATE, parts),
        "a word for a predictor": is_predictor,
        "named as a predictor": is_predictor and len(parts) == 1,
        "a past participle": not (is_predictor or is_event)
        and any(re.fullmatch(".{3,}ed", w) for w in parts),
    }


def _value_signs(column: pd.Series) -> dict[str, bool]:
    counts = column.value_counts()
    counts = counts[counts > 0]
    labels = [] if is_numeric(column) else [w for value in counts.index for w in name_words(value)]
    few = len(counts) <= 4
    return {
        "two values": len(counts) <= 2,
        "many values": len(counts) > 5,
        "labels name an event": few
        and (words.has(words.ADVERSE_EVENT, labels) or words.has(words.OTHER_EVENT, labels)),
        "labels name a predictor": few
        and (words.has(words.PREDICTOR, labels) or sorted(labels) == ["f", "m"]),
        "classes of equal size": counts.nunique() == 1,
        "a class is very rare": counts.min() < max(3, 0.01 * len(column)),
        "three or more labels": not is_numeric(column) and len(counts) > 2,
    }


def is_named_target(name: str) -> bool:
    """Whether the whole name is one such as y, outcome or class."""
    return bool(words.TARGET.fullmatch(" ".join(name_words(name))))


def _stem(name: str) -> str:
    """What the names of a series share: x for x1 and x2, job for job_city and job_type."""
    return re.sub(r"\d.*", "", next(iter(name_words(name)), ""))
