"""The signs that a column is the outcome, in its name, position, values and correlations."""

import math
from collections import Counter
from pathlib import PurePath
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..limits import limits
from . import vocabulary as words
from .columns import is_numeric, name_words, sample_rows

MAX_NUMBERED_CLASSES = 10
_RELATION_ROWS, _RELATION_COLUMNS = 1000, 100

Signs = dict[str, float]  # most are true or false


class Kind(NamedTuple):
    is_numeric: bool
    holds_classes: bool
    is_binary: bool


def signs_of(sample: pd.DataFrame, table: pd.DataFrame) -> tuple[dict[str, Signs], Signs]:
    """The signs of each column that could hold classes, then those of a measured outcome.

    `sample` has some rows of the table's usable columns.
    """
    title = name_words(PurePath(table.attrs.get("file", "")).stem)
    columns = {str(name): column for name, column in sample.items()}
    kinds = {name: _kind(column) for name, column in columns.items()}
    relations, traits = _relations(sample), _subject_traits(table)
    signs = {
        name: {
            **among_others,
            **_name_signs(name, kinds[name].is_binary, title),
            **_value_signs(columns[name]),
            **relations.get(name, {}),
            "the same in all rows of a subject": name in traits,
        }
        for name, among_others in _signs_among_others(kinds).items()
    }
    measurements = [name for name, kind in kinds.items() if kind.is_numeric and name not in signs]
    return signs, _measurement_signs(measurements, list(kinds), title)


def is_measurement(column: pd.Series) -> bool:
    """Whether a column's numbers are amounts, rather than codes for classes."""
    if not is_numeric(column) or (levels := column.nunique()) <= 2:
        return False
    if levels <= MAX_NUMBERED_CLASSES and levels <= column.count() / 2:
        return False
    if (column.dropna() % 1 != 0).any() or levels > limits().classes:
        return True
    return bool(column.value_counts().min() < 2)


def is_named_target(name: str) -> bool:
    """Whether the whole name is one such as y, outcome or class."""
    return bool(words.TARGET.fullmatch(" ".join(name_words(name))))


def _kind(column: pd.Series) -> Kind:
    levels = column.nunique()
    holds_classes = levels <= 2 or (levels <= limits().classes and not is_measurement(column))
    return Kind(is_numeric(column), holds_classes, levels <= 2)


def _signs_among_others(kinds: dict[str, Kind]) -> dict[str, Signs]:
    """Where each column of classes stands, and how it differs from the other columns."""
    names = list(kinds)
    binary = [name for name in names if kinds[name].is_binary]
    of_kind = Counter(kinds.values())
    letters = sum(len(name) == 1 for name in names)
    all_names = " ".join(names).lower()
    return {
        name: {
            "first": name == names[0],
            "last": name == names[-1],
            "the first column of two values": binary[:1] == [name],
            "the only column of two values": binary == [name],
            "the only one of its kind": len(names) > 4 and of_kind[kinds[name]] == 1,
            "log of the number of its kind": math.log(of_kind[kinds[name]]),
            "named by one letter, unlike most": len(name) == 1 and 2 * letters <= len(names),
            "others are named after it": len(name) > 2 and all_names.count(name.lower()) > 1,
        }
        for name in names
        if kinds[name].holds_classes
    }


def _name_signs(name: str, is_binary: bool, title: list[str]) -> Signs:
    parts = [word.rstrip("0123456789") or word for word in name_words(name)]
    whole = "".join(parts)
    is_event = words.names_an_event([*parts, whole])
    is_predictor = words.has(words.PREDICTOR, parts)
    is_status = not is_named_target(name) and not is_predictor  # but not marital status
    return {
        "named as the target": is_named_target(name),
        "a word for target or status": is_status
        and (words.has(words.TARGET, parts) or words.has(words.STATE, parts)),
        "named as a status": words.has(words.STATE, [whole]),
        "a word for an event": is_event,
        "named as an event": words.names_an_event([whole]),
        "an event that has two values": is_event and is_binary,
        "a word for a condition": words.has(words.CONDITION, [*parts, whole]),
        "a word for a predictor": is_predictor,
        "named as a predictor": words.has(words.PREDICTOR, [whole]),
        "a word of the file's name": _shares_a_stem([*parts, whole], title),
    }


def _value_signs(column: pd.Series) -> Signs:
    counts = column.value_counts()
    counts = counts[counts > 0]
    has_labels = not is_numeric(column) and len(counts) <= 4
    labels = [word for value in counts.index for word in name_words(value)] if has_labels else []
    return {
        "many values": len(counts) > 5,
        "numbered classes": is_numeric(column) and len(counts) > 2,
        "coded 1 and 2": set(counts.index) == {1, 2},
        "coded as yes and no": set(counts.index) == {0, 1} or words.has(words.NEGATION, labels),
        "labels name an event": words.names_an_event(labels),
        "labels name a predictor": words.has(words.PREDICTOR, labels)
        or sorted(labels) == ["f", "m"],
        "has gaps": bool(column.isna().any()),
        "classes of equal size": counts.min() > 0.97 * counts.max(),
    }


def _relations(sample: pd.DataFrame) -> dict[str, Signs]:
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
    strength = np.abs(correlation[~np.eye(width, dtype=bool)]).reshape(width, -1)
    strength[strength < 2 / math.sqrt(size)] = 0  # no more than chance would give
    related, mean = (strength > 0).mean(axis=1), strength.mean(axis=1)
    return {
        name: {
            "the others determine it": unexplained[index] < 0.03,
            # Both are centred, so that a table too short or wide for them is not marked down.
            "share of the others that it is related to": related[index] - 0.5,
            "mean correlation, against the highest": mean[index] / (mean.max() or 1) - 0.5,
        }
        for index, name in enumerate(rows.columns)
    }


def _subject_traits(table: pd.DataFrame) -> set[str]:
    """If each subject has several rows in a run, the columns that change only between subjects."""
    head = table.iloc[:_RELATION_ROWS, :_RELATION_COLUMNS]
    codes = np.column_stack([pd.factorize(column)[0] for _, column in head.items()])
    changes = np.diff(codes, axis=0) != 0
    levels, runs = codes.max(axis=0) + 1, changes.sum(axis=0) + 1
    is_subject = (levels == runs) & (runs > max(8, len(head) / 30)) & (runs <= len(head) / 2)
    if not is_subject.any():
        return set()
    return set(head.columns[~changes[~changes[:, is_subject.argmax()]].any(axis=0)])


def _measurement_signs(measurements: list[str], names: list[str], title: list[str]) -> Signs:
    parts = {name: name_words(name) for name in measurements}
    plausible = [
        name
        for name in measurements
        if not any(words.has(known, parts[name]) for known in (words.PREDICTOR, words.TIME))
    ]
    return {
        "there is a measurement": bool(measurements),
        "a measurement is first": names[:1] == plausible[:1],
        "a measurement is last": names[-1:] == plausible[-1:],
        "a measurement is named as an amount": any(
            words.has(words.AMOUNT, parts[name]) for name in plausible
        ),
        "a measurement has a word of the file's name": any(
            _shares_a_stem(each, title) for each in parts.values()
        ),
    }


def _shares_a_stem(some: list[str], others: list[str]) -> bool:
    """Whether two of the words begin alike, as smoker and smoke do, or tip and tips."""
    stems = [word[:5] for word in others if len(word) > 2]
    return any(
        word.startswith(stem) or stem.startswith(word)
        for word in some
        for stem in stems
        if len(word) > 2
    )
