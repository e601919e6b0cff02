"""Columns that look like numbers but may mean something else: codes, dates, limits, money."""

import re
from collections import Counter

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..columns import name_words, sample_rows
from .grid import Grid, is_text, joined_bytes, quoted, sample, trim
from .missing import is_common, looks_missing
from .numbers import Numbers
from .options import Question

_BOUND = re.compile(r"[<>≤≥]=? ?(-?[.,]?\d|LO[DQ]).*")
_CODE, _LONG_CODE = re.compile(r"\d+(E\d+)?"), re.compile(r"0\d{3,}|\d{16,}")
_EXACT_BELOW = 2**53
# 1990 to 2035, as a spreadsheet counts days.
_DAY_ZERO, _FIRST_DAY, _LAST_DAY = np.datetime64("1899-12-30"), 32_874, 49_674


def holds_codes(cells: pa.Array, values: np.ndarray) -> bool:
    """Whether the numbers are codes: 2E3, or two that would be equal, such as 01234 and 1234."""
    if not is_text(cells):
        is_large = pa.types.is_integer(cells.type) and (np.abs(values) >= _EXACT_BELOW).any()
        return bool(is_large) and len(pc.unique(cells)) > len(np.unique(values))
    # Programs write an exponent as 2E+03 or 2.0E3, and people as 2e3.
    if b"E" not in joined_bytes(cells) and not any(map(_LONG_CODE.fullmatch, sample(cells))):
        return False
    is_number = ~np.isnan(values)
    codes = pc.unique(trim(cells.filter(is_number))).to_pylist()
    if not all(map(_CODE.fullmatch, codes)):
        return False
    return "E" in "".join(codes) or len(codes) > len(np.unique(values[is_number]))


def day_number_notes(name: str, values: np.ndarray) -> list[str]:
    """A note if the numbers may be dates that lost their format. Amounts are usually rounder."""
    some = values[sample_rows(len(values), 500)]
    days = np.unique(some[~np.isnan(some)])
    in_range = len(days) >= 5 and days[0] >= _FIRST_DAY and days[-1] <= _LAST_DAY
    if not in_range or (days % 1).any() or not (days % 10).any() or "date" in name_words(name):
        return []
    return [
        f"Column {quoted(name)} may hold dates as a spreadsheet counts them: {days[0]:.0f} would "
        f"be {_DAY_ZERO + int(days[0])}. It is read as numbers; leave it out if they are dates."
    ]


def ask_about_currencies(name: str, numbers: Numbers, grid: Grid) -> None:
    if len(numbers.currencies) > 1:
        one, other, *_ = (f"{s} in row {grid.rows[row]}" for s, row in numbers.currencies.items())
        raise Question(
            f"Column {quoted(name)} has {one} and {other}. Convert it to one currency.",
            "text_columns",
            {(*grid.options.text_columns, name): "Keep the column as text"},
        )


def ask_about_words(
    name: str, values: np.ndarray, counts: Counter[str], words: list[str], grid: Grid
) -> None:
    """Recurring words that stand for low or high values: to drop their rows would bias the fit."""
    missing_words = tuple(word for word in counts if word and looks_missing(word))

    def counting(missing: tuple[str, ...]) -> tuple:
        return (*grid.options.column_missing, (name, (*grid.options.missing_in(name), *missing)))

    def found(suspects: list[str]) -> str:
        row = grid.rows[np.isnan(values)][words.index(suspects[0])]
        return f"Column {quoted(name)} has numbers, and {quoted(suspects[0])} from row {row} on."

    bounds = [word for word, _ in counts.most_common() if _BOUND.fullmatch(word)]
    if bounds and (counts[bounds[0]] > 1 or len(bounds) > 2):
        raise Question(
            f"{found(bounds)} Leaving out the values beyond a limit would bias the fit. "
            "Replace them with numbers in the file, or count them as missing.",
            "column_missing",
            {counting((*missing_words, *bounds)): "Count them as missing"},
        )
    nones = [word for word in missing_words if word.lower() == "none"]
    is_usual = is_common(sum(counts[word] for word in nones), len(values))
    # Amounts that come close to 0 and never reach it.
    if is_usual and 0 < np.fmin.reduce(values) <= max(1, np.fmax.reduce(values) / 10):
        others = tuple(word for word in missing_words if word not in nones)
        raise Question(
            f"{found(nones)} Is that a missing value? If it means 0, write 0 in the file, "
            "or read the column as labels.",
            "column_missing",
            {
                counting(others): "Read the column as labels",
                counting(missing_words): "Count it as missing",
            },
        )
