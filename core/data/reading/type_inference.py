"""Decide what each column of a grid holds, and build the table."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa

from .ambiguities import ask_about_currencies, ask_about_words, day_number_notes, holds_codes
from .decimals import resolve_decimal_marks
from .grid import Grid, as_text, is_text, listed, name_rows, quoted, trim
from .labels import read_labels
from .missing import looks_missing
from .numbers import Numbers, parse_every_cell, read_numbers
from .options import Question, Reading


def infer_types(grid: Grid, names: list[str], format: str) -> Reading:
    """Empties the grid as it goes, so that text and numbers are not both held in full."""
    numeric = {}
    for index, name in enumerate(names):
        if numbers := _number_column(name, grid.columns[index], grid):
            numeric[name], grid.columns[index] = numbers, None
        if len(grid.rows) > 100_000:
            pa.default_memory_pool().release_unused()
    options = replace(grid.options, decimal=resolve_decimal_marks(numeric, grid))
    among_numbers = {word for numbers in numeric.values() for word in numbers.missing}

    table: dict[str, pd.Series | np.ndarray] = {}
    missing = {}
    for name, cells in zip(names, grid.columns, strict=True):
        if numbers := numeric.pop(name, None):
            table[name], words = _whole_if_possible(numbers.values), numbers.missing
            grid.notes += day_number_notes(name, numbers.values)
        elif is_text(cells) or name in options.text_columns:
            texts = as_text(cells).combine_chunks()
            table[name], words = read_labels(name, texts, grid, among_numbers)
        else:
            table[name] = cells.to_pandas().copy()
            words = {"": cells.null_count} if cells.null_count else {}
        if words:
            missing[name] = words
    frame, notes = pd.DataFrame(table, copy=False), tuple(grid.notes)
    return Reading(frame, format, options, grid.sheets, missing, notes, tuple(grid.skipped))


def _number_column(name: str, cells: pa.ChunkedArray, grid: Grid) -> Numbers | None:
    options = grid.options
    forced, chosen = name in options.number_columns, options.missing_in(name)
    numbers = None if name in options.text_columns else read_numbers(cells, options.decimal, forced)
    if numbers is None or (not forced and holds_codes(cells, numbers.values)):
        return None

    values = numbers.values
    if chosen:  # codes such as -999
        values[np.isin(values, parse_every_cell(pa.array(chosen)).values)] = np.nan
    missing_rows = np.flatnonzero(np.isnan(values))
    words = trim(as_text(cells.take(missing_rows))).to_pylist()
    counts = numbers.missing = Counter(words)
    unlisted = Counter({word: n for word, n in counts.items() if word and word not in chosen})
    strays = {word: count for word, count in unlisted.items() if not looks_missing(word)}
    if is_text(cells) and not forced:
        if not _mostly_numbers(values, list(strays.values())):
            return None
        if options.guesses_missing_in(name):
            ask_about_words(name, values, unlisted, words, grid)
        elif label := next(filter(looks_missing, unlisted), None):
            grid.notes.append(
                f"Column {quoted(name)} is read as labels, "
                f"because {quoted(label)} is not among the words that count as missing."
            )
            return None
    ask_about_currencies(name, numbers, grid)
    if len(infinite := np.flatnonzero(np.isinf(values))):
        if not options.infinite_is_missing:
            raise Question(
                f"Column {quoted(name)} is infinite in {name_rows(grid.rows[infinite])}. "
                "Correct the file, or count infinite values as missing.",
                "infinite_is_missing",
                {True: "Count infinite values as missing"},
            )
        values[infinite], counts["inf"] = np.nan, len(infinite)
    column = f"Column {quoted(name)}"
    if numbers.unit:
        grid.notes.append(f"{column} is read as numbers, in {numbers.unit}.")
    if numbers.percent:
        grid.notes.append(f"{column} is in percent, and is read as shares: 25% is 0.25.")
    if strays:
        found = zip(words, grid.rows[missing_rows], strict=True)
        examples = [f"{quoted(word)} in row {row}" for word, row in found if word in strays]
        they = "It counts" if len(examples) == 1 else "They count"
        grid.notes.append(
            f"{column} holds numbers, except for {listed(examples)}. {they} as missing."
        )
    return numbers


def _mostly_numbers(values: np.ndarray, stray_counts: list[int]) -> bool:
    """Whether the words are slips in a column of numbers, rather than labels in their own right."""
    present, strays = values[~np.isnan(values)], sum(stray_counts)
    if strays == 0 or len(present) <= strays:
        return len(present) > strays
    if max(stray_counts) > max(2, len(present) / 100) and len(pd.unique(present)) <= 10:
        return False  # a scale such as 0, 1, 2, 3+
    return len(stray_counts) <= 3 or strays <= len(present) / 10


def _whole_if_possible(values: np.ndarray) -> np.ndarray:
    """Integers, so that a class or a level shows as 1 and not as 1.0."""
    whole = all((part == np.trunc(part)).all() for part in (values[:100], values))
    return values.astype(np.int64) if whole and np.abs(values).max() < 2**63 else values
