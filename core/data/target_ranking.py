"""How likely each column is to be the outcome, from its name, position, values and correlations.

It is a conditional logit: a column's score is the sum of the weights of the signs that it shows,
and the softmax of the scores is each column's chance. docs/benchmarks.md measures it.
"""

import math
import re
from collections import Counter

import numpy as np
import pandas as pd

from ..limits import limits
from . import vocabulary as words
from .columns import is_numeric, name_words, sample_rows

MAX_NUMBERED_CLASSES = 10
_RELATION_ROWS, _RELATION_COLUMNS = 1000, 100
# Fitted by tests/benchmarks/proposal_weights.py, then rounded. The first is raised, so that a
# column called y or outcome beats any other.
WEIGHTS = {
    "named as the target": 11.0,
    "a word for target or status": 2.0,
    "named as a status": 2.3,
    "a word for an event": 3.0,
    "named as an event": 1.1,
    "an event that has two values": 2.7,
    "a word for a condition": 1.8,
    "a word for a predictor": -0.9,
    "named as a predictor": -1.7,
    "a word for a count or the past": -0.4,
    "many values": -1.0,
    "numbered classes": -1.4,
    "coded 1 and 2": -0.9,
    "labels name an event": 1.3,
    "labels name a predictor": -0.8,
    "has gaps": -1.7,
    "classes of equal size": -1.8,
    "first": 1.1,
    "last": 1.7,
    "the first column of two values": 0.6,
    "beside measurements only": 0.6,
    "follows a time": 1.0,
    "the only one of its kind": 1.3,
    "named by one letter, unlike most": 2.3,
    "one of a series": -0.4,
    "others are named after it": 2.1,
    "the others determine it": -1.7,
    "related to most others": 0.7,
    "a measurement is no usual predictor": 1.6,
    "a measurement is first": 1.3,
    "a measurement is last": 0.5,
    "a measurement is named as an amount": 2.5,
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
    return math.exp(round(sum(map(WEIGHTS.__getitem__, signs)), 1))  # so that equals tie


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
        "a measurement is no usual predictor": bool(plausible),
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
    binary = [name for name in names if levels[name] == 2]
    kinds = {
        name: (is_numeric(sample[name]), holds_classes[name], levels[name] == 2) for name in names
    }
    of_kind = Counter(kinds.values())
    letters = sum(len(name) == 1 for name in names)
    stems = Counter(map(_stem, names))
    all_names = " ".join(names).lower()
    relations = _relation_signs(sample)

    def signs(index: int, name: str) -> dict[str, bool]:
        before, after = names[max(index - 1, 0) : index], names[index + 1 : index + 2]
        return {
            **_name_signs(name, levels[name] == 2),
            **_value_signs(sample[name]),
            **relations.get(name, {}),
            "first": not before,
            "last": not after,
            "the first column of two values": binary[:1] == [name],
            "beside measurements only": not any(holds_classes[n] for n in before + after),
            "follows a time": any(
                not holds_classes[n] and words.has(words.TIME, name_words(n)) for n in before
            ),
            "the only one of its kind": len(names) > 4 and of_kind[kinds[name]] == 1,
            "named by one letter, unlike most": len(name) == 1 and 2 * letters <= len(names),
            "one of a series": stems[_stem(name)] > 1 and len(_stem(name)) < len(name),
            "others are named after it": len(name) > 2 and all_names.count(name.lower()) > 1,
        }

    return {
        name: [sign for sign, is_shown in signs(index, name).items() if is_shown]
        for index, name in enumerate(names)
        if holds_classes[name]
    }


def _name_signs(name: str, is_binary: bool) -> dict[str, bool]:
    parts = [word.rstrip("0123456789") or word for word in name_words(name)]
    whole = "".join(parts)
    # A name's last word says what it is: “loan status” is a status, and “status year” is not.
    head = [*parts[-1:], whole]
    is_event = words.names_an_event([*parts, whole])
    is_predictor = words.has(words.PREDICTOR, parts)
    is_status = not is_named_target(name) and not is_predictor  # but not marital status
    return {
        "named as the target": is_named_target(name),
        "a word for target or status": is_status
        and (words.has(words.TARGET, parts) or words.has(words.STATE, parts)),
        "named as a status": is_status and words.has(words.STATE, head),
        "a word for an event": is_event,
        "named as an event": words.names_an_event([whole]),
        "an event that has two values": is_event and is_binary,
        "a word for a condition": words.has(words.CONDITION, [*parts, whole]),
        "a word for a predictor": is_predictor,
        "named as a predictor": words.has(words.PREDICTOR, [whole]),
        "a word for a count or the past": words.has(words.QUALIFIER, parts),
    }


def _value_signs(column: pd.Series) -> dict[str, bool]:
    counts = column.value_counts()
    counts = counts[counts > 0]
    has_labels = not is_numeric(column) and len(counts) <= 4
    labels = [word for value in counts.index for word in name_words(value)] if has_labels else []
    return {
        "many values": len(counts) > 5,
        "numbered classes": is_numeric(column) and len(counts) > 2,
        "coded 1 and 2": set(counts.index) == {1, 2},
        "labels name an event": words.names_an_event(labels),
        "labels name a predictor": words.has(words.PREDICTOR, labels)
        or sorted(labels) == ["f", "m"],
        "has gaps": bool(column.isna().any()),
        "classes of equal size": counts.min() > 0.97 * counts.max(),
    }


def _relation_signs(sample: pd.DataFrame) -> dict[str, dict[str, bool]]:
    """From rank correlations. A column that the others determine is a dummy or a recoding."""
    rows = sample.iloc[sample_rows(len(sample), _RELATION_ROWS)]
    size, width = rows.shape
    if not 1 < width <= min(_RELATION_COLUMNS, size / 2):
        return {}
    codes = {name: c if is_numeric(c) else pd.factorize(c)[0] for name, c in rows.items()}
    ranks = pd.DataFrame(codes).astype(float).rank()
    scores = ((ranks - ranks.mean()) / ranks.std(ddof=0)).fillna(0).to_numpy()
    correlation = scores.T @ scores / size
    unexplained = 1 / np.linalg.inv(correlation + 1e-4 * np.eye(width)).diagonal()
    related = (np.abs(correlation) > 2 / math.sqrt(size)).sum(axis=0) - 1
    return {
        name: {
            "the others determine it": unexplained[index] < 0.03,
            "related to most others": related[index] >= 0.6 * (width - 1),
        }
        for index, name in enumerate(rows.columns)
    }


def is_named_target(name: str) -> bool:
    """Whether the whole name is one such as y, outcome or class."""
    return bool(words.TARGET.fullmatch(" ".join(name_words(name))))


def _stem(name: str) -> str:
    """What the names of a series share: x for x1 and x2, job for job_city and job_type."""
    return re.sub(r"\d.*", "", next(iter(name_words(name)), ""))
