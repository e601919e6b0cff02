"""Columns of numbers that cannot be read as they stand without a wrong result."""

import re
from collections import Counter

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..columns import sample_rows
from .grid import Grid, flags, is_text, quoted, trim
from .missing import is_common, looks_missing
from .numbers import Numbers
from .options import Question

_BOUND = re.compile(r"[<>≤≥]=? ?(-?[.,]?\d|LO[DQ]).*")
_EXACT_BELOW = 2**53


def merges_codes(cells: pa.Array, values: np.ndarray) -> bool:
    """Whether different codes would be one number: 01234 and 1234, or two of twenty digits."""
    if pa.types.is_integer(cells.type):
        if not max(np.fmax.reduce(values), -np.fmin.reduce(values)) >= _EXACT_BELOW:
            return False
        codes = cells.drop_null()
    elif is_text(cells):
        sample = trim(cells.take(sample_rows(len(cells), 500)))
        if not flags(pc.match_substring_regex(sample, r"^(0\d{3,}|\d{16,})$")).any():
            return False
        codes = trim(cells.filter(~np.isnan(values)))
        if not flags(pc.ascii_is_decimal(codes)).all():
            return False
    else:
        return False
    return len(pc.unique(codes)) > len(np.unique(values[~np.isnan(values)]))


def ask_about_currencies(name: str, numbers: Numbers, grid: Grid) -> None:
    if len(numbers.currencies) > 1:
        one, other, *_ = (f"{s} in row {grid.rows[row]}" for s, row in numbers.currencies.items())
        raise Question(
            f"Column {quoted(name)} has {one} and {other}. Convert it to one currency.",
            "text_columns",
            {(*grid.options.text_columns, name): "Keep the column as text"},
        )


def ask_about_words(
    name: str, values: np.ndarray, counts: Counter[str], words: pa.Array, grid: Grid
) -> None:
    """Recurring words that stand for low or high values: to drop their rows would bias the fit."""
    gaps = tuple(word for word in counts if word and looks_missing(word))

    def counting(missing: tuple[str, ...]) -> tuple:
        return (*grid.options.column_missing, (name, missing))

    def found(suspects: list[str]) -> str:
        row = grid.rows[np.isnan(values)][pc.index(words, suspects[0]).as_py()]
        return f"Column {quoted(name)} has numbers, and {quoted(suspects[0])} from row {row} on."

    bounds = [word for word, _ in counts.most_common() if _BOUND.fullmatch(word)]
    if bounds and (counts[bounds[0]] > 1 or len(bounds) > 2):
        raise Question(
            f"{found(bounds)} Leaving out the values beyond a limit would bias the fit. "
            "Replace them with numbers in the file, or count them as missing.",
            "column_missing",
            {counting((*gaps, *bounds)): "Count them as missing"},
        )
    nones = [word for word in gaps if word.lower() == "none"]
    is_usual = is_common(sum(counts[word] for word in nones), len(values))
    # Amounts that come close to 0 and never reach it.
    if is_usual and 0 < np.fmin.reduce(values) <= max(1, np.fmax.reduce(values) / 10):
        raise Question(
            f"{found(nones)} Is that a missing value? If it means 0, write 0 in the file, "
            "or read the column as labels.",
            "column_missing",
            {
                counting(tuple(w for w in gaps if w not in nones)): "Read the column as labels",
                counting(gaps): "Count it as missing",
            },
        )
