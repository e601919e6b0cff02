"""Numbers that may mean something else: thousands, codes, dates, limits, money."""

import re
from collections import Counter

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..columns import name_words, sample_rows
from .grid import Grid, is_text, joined_bytes, quoted, sample, trim
from .labels import is_common, looks_missing
from .numbers import Numbers
from .options import Question

_BOUND = re.compile(r"[<>≤≥]=? ?(-?[.,]?\d|LO[DQ]).*")
_CODE, _LONG_CODE = re.compile(r"\d+(E\d+)?"), re.compile(r"0\d{3,}|\d{16,}")
_EXACT_BELOW = 2**53
# 1990 to 2035, as a spreadsheet counts days.
_DAY_ZERO, _FIRST_DAY, _LAST_DAY = np.datetime64("1899-12-30"), 32_874, 49_674


def resolve_decimal_marks(columns: dict[str, Numbers], grid: Grid) -> str | None:
    """Settle in place whether 1,234 has decimals. Returns the file's mark, if it has just one."""
    chosen = grid.options.decimal
    in_file = set[str]().union(*(numbers.marks for numbers in columns.values()))
    used = set(in_file)
    for name, numbers in columns.items():
        if not numbers.ambiguous:
            continue
        marks = {chosen} if chosen else numbers.marks or _by_the_file(numbers, in_file, grid)
        if len(marks) != 1:
            raise _decimal_question(name, numbers, grid)
        used |= marks
        for mark, rows in numbers.ambiguous.items():
            if mark not in marks:
                thousands = numbers.values[rows] * 1000
                numbers.values[rows] = np.round(thousands, 2 if numbers.percent else 0)
                if not chosen:
                    example = f"row {grid.rows[rows[0]]} holds {numbers.values[rows[0]]:g}"
                    grid.note(name, f"reads “{mark}” as a thousands mark: {example}")
    return chosen or (used.pop() if len(used) == 1 else None)


def _by_the_file(numbers: Numbers, in_file: set[str], grid: Grid) -> set[str]:
    """The decimal marks that other columns show, or else the separator's custom."""
    customary = {";": ",", ",": "."}.get(grid.options.separator or "")
    if in_file or grid.options.separator not in (",", " "):
        return set() if customary in numbers.ambiguous.keys() - in_file else in_file
    # Between commas or spaces, 1.234 has decimals, and 1,234 beside 950 has none.
    rows = numbers.ambiguous.get(",")
    return {"."} if rows is None or (abs(np.delete(numbers.values, rows)) >= 100).any() else set()


def _decimal_question(name: str, numbers: Numbers, grid: Grid) -> Question:
    mark, rows = next(iter(numbers.ambiguous.items()))
    value = numbers.values[rows[0]] * (100 if numbers.percent else 1)
    written = f"{value:.3f}".replace(".", mark)
    point, comma = (f"{value:g}" if mark == each else f"{value * 1000:.0f}" for each in ".,")
    return Question(
        f"In column {quoted(name)}, row {grid.rows[rows[0]]}, {written} could have three decimals "
        f"or be {value * 1000:.0f}, and the file does not say which. "
        "Is its decimal mark a point or a comma?",
        "decimal",
        {".": f"Point: {written} is {point}", ",": f"Comma: {written} is {comma}"},
    )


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
    would_change = "E" in "".join(codes) or len(codes) > len(np.unique(values[is_number]))
    return would_change and all(map(_CODE.fullmatch, codes))


def note_day_numbers(name: str, values: np.ndarray, grid: Grid) -> None:
    """A note if the numbers may be dates that lost their format. Amounts are usually rounder."""
    some = values[sample_rows(len(values), 500)]
    days = np.unique(some[~np.isnan(some)])
    in_range = len(days) >= 5 and days[0] >= _FIRST_DAY and days[-1] <= _LAST_DAY
    if in_range and not (days % 1).any() and (days % 10).any() and "date" not in name_words(name):
        example = f"{days[0]:.0f} would be {_DAY_ZERO + int(days[0])}"
        advice = "It is read as numbers; leave it out if they are dates"
        grid.note(name, f"may hold dates as a spreadsheet counts them: {example}. {advice}")


def ask_about_currencies(name: str, numbers: Numbers, grid: Grid) -> None:
    if len(numbers.currencies) > 1:
        one, other, *_ = (f"{s} in row {grid.rows[row]}" for s, row in numbers.currencies.items())
        raise Question(
            f"Column {quoted(name)} has {one} and {other}. Convert it to one currency.",
            "text_columns",
            {(*grid.options.text_columns, name): "Keep the column as text"},
        )


def ask_about_words(name: str, values: np.ndarray, words: list[str], grid: Grid) -> None:
    """Recurring words that stand for low or high values: to drop their rows would bias the fit."""
    chosen = grid.options.missing_in(name)
    counts = Counter(word for word in words if word and word not in chosen)
    usual = list(filter(looks_missing, counts))
    bounds = [word for word, _ in counts.most_common() if _BOUND.fullmatch(word)]
    nones = [word for word in usual if word.lower() == "none"]
    nears_zero = 0 < np.fmin.reduce(values) <= max(1, np.fmax.reduce(values) / 10)
    if bounds and (counts[bounds[0]] > 1 or len(bounds) > 2):
        word, answers = bounds[0], {"Count them as missing": usual + bounds}
        advice = (
            "Leaving out the values beyond a limit would bias the fit. "
            "Replace them with numbers in the file, or count them as missing."
        )
    elif nears_zero and is_common(sum(counts[word] for word in nones), len(values)):
        word, others = nones[0], [word for word in usual if word not in nones]
        answers = {"Read the column as labels": others, "Count it as missing": usual}
        advice = "Is that a missing value? If it means 0, write 0 in the file, "
        advice += "or read the column as labels."
    else:
        return
    row, before = grid.rows[np.isnan(values)][words.index(word)], grid.options.column_missing
    raise Question(
        f"Column {quoted(name)} has numbers, and {quoted(word)} from row {row} on. {advice}",
        "column_missing",
        {(*before, (name, (*chosen, *missing))): label for label, missing in answers.items()},
    )
