"""From a table and settings to the training and test rows that the solver sees."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..arrays import Bools, Floats, Ints
from ..errors import InputError
from ..limits import limits
from ..settings import Settings
from .columns import is_numeric, left_out_columns, names_groups, plain_table
from .counts import Individuals, derived_columns, read_individuals
from .encoder import Encoder, learn_encoder
from .features import Column, read_column
from .labels import Labels, as_number, label_text, listing
from .missing import usable_rows
from .outliers import outliers_in
from .split import held_out
from .target import classes_among, positive_last


class Part(NamedTuple):
    """The training rows or the test rows.

    A table of counts is written out: here each individual has a row, and `rows` repeats the
    position of the table's row that counted it. `np.bincount(rows)` gives the counts back.
    """

    features: Floats  # (rows, terms), in the solver's units
    labels: Ints  # indices into `Design.classes`
    rows: Ints  # positions in the table


@dataclass(frozen=True, eq=False)
class Design:
    """A table made ready for fitting: its classes, its encoder, and the two sets of rows."""

    table: pd.DataFrame
    columns: tuple[Column, ...]  # the chosen features, for every row of the table
    classes: tuple[Any, ...]  # in order, except that of two the positive one is last
    encoder: Encoder
    train: Part
    test: Part
    missing: dict[str, int]  # how many values each column lacks
    notes: tuple[str, ...]
    has_counts: bool = False  # whether a row of the table stands for several individuals

    @property
    def class_names(self) -> list[str]:
        return [label_text(value) for value in self.classes]

    @property
    def noun(self) -> str:
        """What `train` and `test` hold, as a reader counts them."""
        return "individual" if self.has_counts else "row"

    @property
    def has_fillings(self) -> bool:
        encoder = self.encoder
        return encoder.fills and any(feature.name in self.missing for feature in encoder.features)

    def values_of(self, name: str, rows: Ints) -> Floats:
        """One feature in the data's units (for categories, places in its levels)."""
        column = next(column for column in self.columns if column.name == name)
        return self.encoder.feature(name).values_of(column.take(rows), True, [])

    def outline(self) -> "Design":
        """The same without the values of its columns and terms, which take most of its memory."""
        train, test = (
            part._replace(features=np.empty((len(part.rows), 0)))
            for part in (self.train, self.test)
        )
        columns = tuple(column._replace(values=np.empty(0)) for column in self.columns)
        return replace(self, columns=columns, train=train, test=test)

    def with_columns(self) -> "Design":
        """An outline with its columns read from the table again, so that it can be `resplit`."""
        columns = (read_column(self.table, c.name, c.levels is not None) for c in self.columns)
        return replace(self, columns=tuple(columns))

    def usable(self) -> tuple[Ints, Ints]:
        """The training and test rows together, in the table's order, and their labels."""
        rows = np.concatenate([self.train.rows, self.test.rows])
        order = np.argsort(rows, kind="stable")
        return rows[order], np.concatenate([self.train.labels, self.test.labels])[order]

    def unsplit(self, settings: Settings) -> "Design":
        """The same with every usable row as a training row, in the table's order."""
        rows, labels = self.usable()
        return self.resplit(settings, rows, labels, np.zeros(len(rows), dtype=bool))

    def resplit(
        self, settings: Settings, rows: Ints, labels: Ints, is_test: Bools, fit_only: bool = False
    ) -> "Design":
        """The same columns with all preparation learnt afresh from other training rows.

        See `learn_encoder` for `fit_only`.
        """
        classes = Labels(self.classes, labels)
        return _encode(
            self.table, self.columns, settings, rows, classes, is_test, self.missing, [], fit_only
        )


def prepare(table: pd.DataFrame, settings: Settings) -> Design:
    """Choose the rows and columns, split the rows, and encode them."""
    table = plain_table(table)
    limits().check("rows", len(table), "Use a sample of the rows.")
    if len(table) < 2:
        raise InputError(
            f"{'Only one row is' if len(table) else 'No rows are'} in the table. Add more."
        )
    _check_names(table, settings)
    notes: list[str] = list(table.attrs.get("notes", ()))  # from reading the file
    individuals = read_individuals(table, settings, notes)
    categorical = {*settings.categorical, *dict(settings.reference_levels)}
    columns = tuple(
        read_column(table, name, name in categorical or not is_numeric(table[name]))
        for name in chosen_features(table, settings, notes)
    )
    meant = categorical | {name for name, kind in table.dtypes.items() if kind == "category"}
    if texts := [c.name for c in columns if c.name not in meant and _spells_numbers(c)]:
        notes.append(
            f"The numbers in {listing(texts)} are stored as text, so they count as categories."
        )
    usable, missing = usable_rows(
        individuals.target, _written_out(columns, individuals, settings), settings, notes
    )
    classes = classes_among(individuals.target, usable, settings.target)
    rows = individuals.rows[usable]
    notes += _notes_on_numbers(columns, np.flatnonzero(np.bincount(rows)))
    is_test = held_out(classes.codes, settings.test_share, settings.stratify, settings.seed)
    classes = positive_last(classes, settings)
    return _encode(table, columns, settings, rows, classes, is_test, missing, notes)


def chosen_features(table: pd.DataFrame, settings: Settings, notes: list[str]) -> list[str]:
    """The features named in the settings; by default, every usable column."""
    if settings.features is not None:
        names = list(settings.features)
    else:
        names, reasons = default_features(table, settings, left_out_columns(table))
        for reason in dict.fromkeys(reasons.values()):
            left = [name for name in reasons if reasons[name] == reason]
            notes.append(
                f"Left out {listing(left)}, because {'for each ' if left[1:] else ''}{reason}."
            )
    if not names:
        raise InputError(" ".join(["There is no feature to learn from. Choose one.", *notes]))
    limits().check("terms", len(names), "Use fewer features.")
    return names


def default_features(
    table: pd.DataFrame, settings: Settings, left_out: dict[str, str]
) -> tuple[list[str], dict[str, str]]:
    """The features if none are chosen, and why each other column that could be one is not."""
    others = [
        name for name in table.columns if name not in (settings.target, settings.count_column)
    ]
    derived = dict.fromkeys(derived_columns(table, settings), "it is worked out from the counts")
    left_out = left_out | derived
    names = [name for name in others if name not in left_out]
    if not names and settings.count_column is not None:
        # A label that differs in every row of counts is still shared by many individuals.
        names = [name for name in others if names_groups(table[name])][:1]
    return names, {name: left_out[name] for name in others if name not in names}


def _written_out(
    columns: tuple[Column, ...], individuals: Individuals, settings: Settings
) -> tuple[Column, ...]:
    if settings.count_column is None:
        return columns
    count = len(individuals.rows)
    advice = f"The counts add up to {count:,} individuals. Use fewer features."
    limits().check("cells", count * len(columns), advice)
    return tuple(column.take(individuals.rows) for column in columns)


def _spells_numbers(column: Column) -> bool:
    levels = column.levels or ()
    return len(levels) > 2 and all(isinstance(v, str) and as_number(v) is not None for v in levels)


def _notes_on_numbers(columns: tuple[Column, ...], rows: Ints) -> list[str]:
    """The unit of each duration, and the far values among the usable rows."""
    notes = [f"“{c.name}” holds durations, counted in {c.unit}." for c in columns if c.unit]
    far = [
        str(outlier)
        for name, values, levels, _ in columns
        if levels is None
        for outlier in outliers_in(name, values if len(rows) == len(values) else values[rows])
    ]
    if far:
        notes.append(
            f"Far from all other values: {', '.join(far[:8])}{', and more' if far[8:] else ''}. "
            "Such a value can decide the whole fit. If it is a slip or a code for “unknown”, "
            "count it as missing."
        )
    return notes


def _check_names(table: pd.DataFrame, settings: Settings) -> None:
    scaled = () if isinstance(settings.standardize, bool) else settings.standardize
    named = (*(settings.features or ()), *settings.categorical, *dict(settings.reference_levels))
    for name in (settings.target, *named, *scaled):
        if name not in table.columns:
            raise InputError(f"There is no column “{name}”. The table has {listing(list(table))}.")
    if settings.target in (settings.features or ()):
        raise InputError(f"“{settings.target}” is the target, so it cannot also be a feature.")
    if settings.count_column in (settings.features or ()):
        raise InputError(f"“{settings.count_column}” holds counts, so it cannot also be a feature.")


def _encode(
    table: pd.DataFrame,
    columns: tuple[Column, ...],
    settings: Settings,
    rows: Ints,
    classes: Labels,
    is_test: Bools,
    missing: dict[str, int],
    notes: list[str],
    fit_only: bool = False,
) -> Design:
    train_rows, test_rows = rows[~is_test], rows[is_test]
    encoder, matrix = learn_encoder(columns, train_rows, settings, notes, fit_only)
    limits().check("cells", len(rows) * len(encoder.terms), "Use fewer features.")
    train = Part(matrix, classes.codes[~is_test], train_rows)
    test = Part(
        encoder.encode_columns(columns, test_rows, notes), classes.codes[is_test], test_rows
    )
    has_counts = settings.count_column is not None
    return Design(
        table, columns, classes.values, encoder, train, test, missing, tuple(notes), has_counts
    )
