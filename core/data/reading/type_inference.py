"""Decide what each column of a grid holds, and build the table."""

from collections import Counter
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from .ambiguities import ask_about_currencies, ask_about_words, day_number_notes, holds_codes
from .decimals import resolve_decimal_marks
from .grid import Grid, as_text, flags, is_text, listed, name_rows, quoted, trim
from .labels import read_labels
from .missing import looks_missing
from .numbers import Numbers, parse_every_cell, parse_numbers, without_unit
from .options import Question, Reading

_MAX_MISSING_WORDS = 40
_LARGE_COLUMN_BYTES = 2**20


@dataclass(frozen=True)
class _NumberColumn:
    numbers: Numbers
    missing: dict[str, int]
    notes: list[str]


def infer_types(grid: Grid, names: list[str], format: str) -> Reading:
    """Empties the grid as it goes, so that text and numbers are not both held in full."""
    numeric = {}
    for index, name in enumerate(names):
        is_large = grid.columns[index].nbytes > _LARGE_COLUMN_BYTES
        if found := _number_column(name, grid.columns[index], grid):
            numeric[name], grid.columns[index] = found, None
        if is_large:
            pa.default_memory_pool().release_unused()
    decimal = resolve_decimal_marks({name: found.numbers for name, found in numeric.items()}, grid)
    among_numbers = {word for column in numeric.values() for word in column.missing}

    table: dict[str, pd.Series | np.ndarray] = {}
    missing, notes = {}, list(grid.notes)
    for name, cells in zip(names, grid.columns, strict=True):
        if name in numeric:
            column = numeric.pop(name)
            table[name], missing[name] = _whole_if_possible(column.numbers.values), column.missing
            notes += column.notes + day_number_notes(name, column.numbers.values)
        elif is_text(cells) or name in grid.options.text_columns:
            labels = read_labels(name, as_text(cells).combine_chunks(), grid.options, among_numbers)
            table[name], missing[name] = labels.values, labels.missing
            notes += labels.notes
        else:
            table[name] = cells.to_pandas().copy()
            missing[name] = {"": cells.null_count} if cells.null_count else {}
    return Reading(
        pd.DataFrame(table, copy=False),
        format,
        replace(grid.options, decimal=decimal),
        grid.sheets,
        {name: words for name, words in missing.items() if words},
        tuple(notes),
        tuple(grid.skipped),
    )


def _number_column(name: str, cells: pa.ChunkedArray, grid: Grid) -> _NumberColumn | None:
    options = grid.options
    forced, chosen = name in options.number_columns, options.missing_in(name)
    if name in options.text_columns:
        return None
    notes: list[str] = []
    if is_text(cells):
        cells, unit = without_unit(cells.combine_chunks())
        notes += [f"Column {quoted(name)} is read as numbers, in {unit}."] if unit else []
        numbers = parse_every_cell(cells) if forced else parse_numbers(cells, options.decimal)
    elif pa.types.is_floating(cells.type) or pa.types.is_integer(cells.type):
        numbers = Numbers(cells.to_numpy().astype(float))
    else:
        numbers = None
    if numbers is None or (not forced and holds_codes(cells, numbers.values)):
        return None

    values = numbers.values
    if not (chosen or numbers.percent) and np.isfinite(values).all():
        ask_about_currencies(name, numbers, grid)
        return _NumberColumn(numbers, {}, notes)
    if chosen:  # codes such as -999
        values[np.isin(values, parse_every_cell(pa.array(chosen)).values)] = np.nan
    missing_rows = np.flatnonzero(np.isnan(values))
    words = trim(as_text(cells.take(missing_rows)))
    distinct = pc.value_counts(words)
    if len(distinct) > max(_MAX_MISSING_WORDS, len(values) / 10) and not forced:
        return None
    counts = Counter({item["values"]: item["counts"] for item in distinct.to_pylist()})
    unlisted = [word for word in counts if word and word not in chosen]
    strays = [word for word in unlisted if not looks_missing(word)]
    guesses = options.guesses_missing_in(name)
    if is_text(cells) and not forced:
        if not _mostly_numbers(values, [counts[word] for word in strays]):
            return None
        if not guesses and (label := next(filter(looks_missing, unlisted), None)):
            grid.notes.append(
                f"Column {quoted(name)} is read as labels, "
                f"because {quoted(label)} is not among the words that count as missing."
            )
            return None
    ask_about_currencies(name, numbers, grid)
    if guesses and not forced:
        ask_about_words(name, values, Counter({w: counts[w] for w in unlisted}), words, grid)
    if strays:
        is_stray = flags(pc.is_in(words, pa.array(strays)))
        notes.append(_stray_note(name, words.filter(is_stray), grid.rows[missing_rows[is_stray]]))
    if numbers.percent:
        notes.append(f"Column {quoted(name)} is in percent, and is read as shares: 25% is 0.25.")
    if len(infinite := np.flatnonzero(np.isinf(values))):
        if not options.infinite_is_missing:
            raise Question(
                f"Column {quoted(name)} is infinite in {name_rows(grid.rows[infinite])}. "
                "Correct the file, or count infinite values as missing.",
                "infinite_is_missing",
                {True: "Count infinite values as missing"},
            )
        values[infinite] = np.nan
        counts["inf"] = len(infinite)
    return _NumberColumn(numbers, dict(counts), notes)


def _mostly_numbers(values: np.ndarray, stray_counts: list[int]) -> bool:
    """Whether the words are slips in a column of numbers, rather than labels in their own right."""
    present, strays = values[~np.isnan(values)], sum(stray_counts)
    if strays == 0 or len(present) <= strays:
        return len(present) > strays
    if max(stray_counts) > max(2, len(present) / 100) and len(pd.unique(present)) <= 10:
        return False  # a scale such as 0, 1, 2, 3+
    return len(stray_counts) <= 3 or strays <= len(present) / 10


def _stray_note(name: str, words: pa.Array, rows: np.ndarray) -> str:
    examples = [
        f"{quoted(w)} in row {r}" for w, r in zip(words[:5].to_pylist(), rows, strict=False)
    ]
    counts = "It counts" if len(rows) == 1 else "They count"
    return (
        f"Column {quoted(name)} holds numbers, except for {listed(examples, len(rows))}. "
        f"{counts} as missing."
    )


def _whole_if_possible(values: np.ndarray) -> np.ndarray:
    """Integers, so that a class or a level shows as 1 and not as 1.0."""
    whole = all((part == np.trunc(part)).all() for part in (values[:100], values))
    return values.astype(np.int64) if whole and np.abs(values).max() < 2**63 else values
