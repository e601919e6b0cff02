"""From a table and settings to the training and test rows that the solver sees."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..arrays import Bools, Floats, Ints
from ..errors import InputError
from ..limits import limits
from ..settings import Settings
from .columns import is_numeric, left_out_reason, plain_table
from .encoder import Encoder, learn_encoder
from .features import Column, read_column
from .labels import MISSING, Labels, as_number, counted, label_text, listing
from .split import held_out
from .target import classes_among, positive_last, read_target


class Part(NamedTuple):
    """The training rows or the test rows."""

    features: Floats  # (rows, terms), in the solver's units
    labels: Ints  # places in `Design.classes`
    rows: Ints  # places in the table


@dataclass(frozen=True, eq=False)
class Design:
    table: pd.DataFrame
    columns: tuple[Column, ...]  # the chosen features, for every row of the table
    classes: tuple[Any, ...]  # sorted, except that of two the positive one is last
    encoder: Encoder
    train: Part
    test: Part
    missing: dict[str, int]  # gaps by column
    notes: tuple[str, ...]

    @property
    def class_names(self) -> list[str]:
        return [label_text(value) for value in self.classes]

    @property
    def has_fillings(self) -> bool:
        encoder = self.encoder
        return encoder.fills and any(feature.name in self.missing for feature in encoder.features)

    def values_of(self, name: str, rows: Ints) -> Floats:
        """One feature in the data's units (for categories, places in its levels)."""
        column = next(column for column in self.columns if column.name == name)
        return self.encoder.feature(name).values_of(column.take(rows), True, [])

    def resplit(self, settings: Settings, rows: Ints, labels: Ints, is_test: Bools) -> "Design":
        """The same columns with all preparation learnt afresh from other training rows."""
        classes = Labels(self.classes, labels)
        return _encode(self.table, self.columns, settings, rows, classes, is_test, self.missing, [])


def prepare(table: pd.DataFrame, settings: Settings) -> Design:
    table = plain_table(table)
    limits().check("rows", len(table), "Use a sample of the rows.")
    if len(table) < 2:
        raise InputError(
            f"{'Only one row is' if len(table) else 'No rows are'} in the table. Add more."
        )
    _check_names(table, settings)
    notes: list[str] = list(table.attrs.get("notes", ()))  # from reading the file
    target = read_target(table[settings.target], settings)
    categorical = {*settings.categorical, *dict(settings.reference_levels)}
    columns = tuple(
        read_column(table, name, name in categorical or not is_numeric(table[name]))
        for name in chosen_features(table, settings, notes)
    )
    if texts := [c.name for c in columns if c.name not in categorical and _spells_numbers(c)]:
        notes.append(
            f"The numbers in {listing(texts)} are stored as text, so they count as categories."
        )
    rows, missing = _usable_rows(target, columns, settings, notes)
    classes = classes_among(target, rows, settings.target)
    if lost := [value for value in target.values if value not in classes.values]:
        notes.append(f"No usable row has the class {listing(lost)}, so it is left out.")
    is_test = held_out(classes.codes, settings.test_share, settings.stratify, settings.seed)
    classes = positive_last(classes, settings)
    return _encode(table, columns, settings, rows, classes, is_test, missing, notes)


def chosen_features(table: pd.DataFrame, settings: Settings, notes: list[str]) -> list[str]:
    """The features named in the settings; by default, every usable column."""
    if settings.features is not None:
        names = list(settings.features)
    else:
        others = [name for name in table.columns if name != settings.target]
        reasons = {name: left_out_reason(table[name]) for name in others}
        for reason in filter(None, dict.fromkeys(reasons.values())):
            left = [name for name in others if reasons[name] == reason]
            notes.append(
                f"Left out {listing(left)}, because {'for each ' if left[1:] else ''}{reason}."
            )
        names = [name for name in others if not reasons[name]]
    if not names:
        raise InputError(" ".join(["There is no feature to learn from. Choose one.", *notes]))
    limits().check("terms", len(names), "Use fewer features.")
    return names


def _spells_numbers(column: Column) -> bool:
    levels = column.levels or ()
    return len(levels) > 2 and all(isinstance(v, str) and as_number(v) is not None for v in levels)


def _check_names(table: pd.DataFrame, settings: Settings) -> None:
    scaled = () if isinstance(settings.standardize, bool) else settings.standardize
    named = (*(settings.features or ()), *settings.categorical, *dict(settings.reference_levels))
    for name in (settings.target, *named, *scaled):
        if name not in table.columns:
            raise InputError(f"There is no column “{name}”. The table has {listing(list(table))}.")
    if settings.target in (settings.features or ()):
        raise InputError(f"“{settings.target}” is the target, so it cannot also be a feature.")


def _usable_rows(
    target: Labels, columns: tuple[Column, ...], settings: Settings, notes: list[str]
) -> tuple[Ints, dict[str, int]]:
    dropped = target.codes == MISSING
    missing = {settings.target: int(dropped.sum())}
    for column in columns:
        gaps = np.isnan(column.values)
        missing[column.name] = int(np.count_nonzero(gaps))
        if settings.missing == "drop":
            dropped |= gaps
    missing = {name: count for name, count in missing.items() if count}
    causes = {
        n: c for n, c in missing.items() if settings.missing == "drop" or n == settings.target
    }
    if causes:
        notes.append(f"Left out {counted(int(dropped.sum()), 'row')} with gaps: {_tally(causes)}.")
    if filled := {name: count for name, count in missing.items() if name not in causes}:
        notes.append(
            f"Gaps are filled with the training rows' mean or commonest level: {_tally(filled)}."
        )
    return np.flatnonzero(~dropped), missing


def _tally(counts: dict[str, int], most: int = 8) -> str:
    parts = [f"{count:,} in “{name}”" for name, count in list(counts.items())[:most]]
    return ", ".join(parts) + (", and more" if len(counts) > most else "")


def _encode(
    table: pd.DataFrame,
    columns: tuple[Column, ...],
    settings: Settings,
    rows: Ints,
    classes: Labels,
    is_test: Bools,
    missing: dict[str, int],
    notes: list[str],
) -> Design:
    train_rows, test_rows = rows[~is_test], rows[is_test]
    encoder, matrix = learn_encoder(columns, train_rows, settings, notes)
    train = Part(matrix, classes.codes[~is_test], train_rows)
    test = Part(
        encoder.encode_columns(columns, test_rows, notes), classes.codes[is_test], test_rows
    )
    return Design(table, columns, classes.values, encoder, train, test, missing, tuple(notes))
