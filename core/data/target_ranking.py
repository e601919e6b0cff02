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
# Fitted by tests/benchmarks/proposal_weights.py, then rounded. The first is raised, so that a
# column called y or outcome beats any other.
WEIGHTS = {
    "named as the target": 8.0,
    "a word for target or status": 4.2,
    "named as a status": 0.2,
    "a word for an event": 4.5,
    "named as an event": 0.3,
    "a word for a predictor": -1.4,
    "named as a predictor": -0.7,
    "one of a series": -0.7,
    "first": 2.1,
    "last": 2.2,
    "at an end of many columns of two values": -0.3,
    "follows a time": 1.7,
    "the first column of two values": 0.1,
    "beside another of two values": -0.7,
    "two values": 0.6,
    "three or more labels": 0.4,
    "many values": -2.5,
    "labels name an event": 1.5,
    "labels name a predictor": -1.5,
    "classes of equal size": -2.5,
    "a class is very rare": -1.0,
    "yes and no": 0.4,
    "numbered classes": -1.1,
    "has gaps": -0.8,
    "labels beside many measurements": 1.1,
    "a measurement": 0.1,
    "a measurement that is no usual predictor": 1.0,
    "a measurement is first": 0.9,
    "a measurement is last": 0.5,
    "a measurement is named as an amount": 3.0,
}


def rank_targets(sample: pd.DataFrame) -> dict[str, float]:
    """Each of these usable columns with its chance of being the outcome, the likeliest first.

    Measurements come last, with a chance of 0: where to cut one in two is always a guess.
    """
    signs, rival = signs_of(sample)
    others = [name for name in map(str, sample.columns[::-1]) if name not in signs]
    numeric = {name for name in others if is_numeric(sample[name])}
    others.sort(key=lambda name: (name not in numeric, not is_named_target(name)))
    odds = {name: _odds(shown) for name, shown in signs.items()}
    total = sum(odds.values()) + _odds(rival)
    ranked = sorted(odds, key=odds.__getitem__)[::-1]  # of equals, the later column first
    return {name: odds.get(name, 0.0) / total for name in [*ranked, *others]}


def _odds(signs: list[str]) -> float:
    return math.exp(sum(map(WEIGHTS.__getitem__, signs)))


def signs_of(sample: pd.DataFrame) -> tuple[dict[str, list[str]], list[str]]:
    """The keys of `WEIGHTS` that are true of each column that could hold classes.

    Then those of the rival answer, that the outcome is a measurement.
    """
    signs = _class_signs(sample)
    names = list(map(str, sample.columns))
    plausible = [
        name
        for name in names
        if name not in signs
        and is_numeric(sample[name])
        and not any(words.has(known, name_words(name)) for known in (words.PREDICTOR, words.TIME))
    ]
    rival = {
        "a measurement": True,
        "a measurement that is no usual predictor": bool(plausible),
        "a measurement is first": names[:1] == plausible[:1],
        "a measurement is last": names[-1:] == plausible[-1:],
        "a measurement is named as an amount": any(
            words.has(words.AMOUNT, name_words(name)) for name in plausible
        ),
    }
    return signs, [sign for sign, is_shown in rival.items() if is_shown]


def is_measurement(column: pd.Series) -> bool:
    """Whether a column's numbers are amounts, rather than codes for classes."""
    if not is_numeric(column) or (levels := column.nunique()) <= 2:
        return False
    if levels <= MAX_NUMBERED_CLASSES and levels <= column.count() / 2:
        return False
    if (column.dropna() % 1 != 0).any() or levels > limits().classes:
        return True
    return bool(column.value_counts().min() < 2)


def _class_signs(sample: pd.DataFrame) -> dict[str, list[str]]:
    """For each column that could hold classes, the keys of `WEIGHTS` that are true of it."""
    names = list(sample.columns)
    levels = sample.nunique().clip(lower=2).to_dict()
    most = limits().classes
    holds_classes = {n: levels[n] <= most and not is_measurement(sample[n]) for n in names}
    stems = Counter(map(_stem, names))
    binary = [name for name in names if levels[name] == 2]
    is_alone = len(names) > 3 and sum(holds_classes.values()) == 1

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
            "labels beside many measurements": is_alone and not is_numeric(sample[name]),
            "one of a series": stems[_stem(name)] > 1,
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
        "yes and no": sorted(labels) in (["no", "yes"], ["n", "y"], ["false", "true"]),
        "numbered classes": is_numeric(column) and len(counts) > 2,
        "has gaps": bool(column.isna().any()),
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
