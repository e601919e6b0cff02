"""Take away what is not data (empty rows and columns, totals, footnotes) and name the columns."""

import re
import unicodedata

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...errors import InputError
from .grid import (
    MOST_FOOTER_ROWS,
    PADDING,
    Grid,
    blank_rows,
    check_shape,
    flags,
    is_blank,
    is_text,
    listed,
    name_rows,
    quoted,
    trim,
)
from .layout import NO_ROWS
from .numbers import is_number, parse_numbers

_SUMMARY = re.compile(
    r"((grand|sub) ?)?(totals?|totale|totaal|sum|summe|suma|gesamt|mean|average|avg|median|count"
    r"|std|sd|min|max|итого|合计|合計)( \(.*\))?:?",
    re.IGNORECASE,
)
_ALSO_NAMES = {"Max", "Min", "SD"}


def tidy(grid: Grid) -> list[str]:
    """Trim the grid in place, and return a distinct name for each of its columns."""
    if not grid.gap:  # otherwise every cell of a number column had something in it
        grid.keep(~blank_rows(grid.columns))
    _drop_repeated_headers(grid)
    _drop_footer(grid)
    if len(grid.rows) == 0:
        raise InputError(NO_ROWS)
    given = (grid.names or []) + [""] * len(grid.columns)
    used = [
        place
        for place, column in enumerate(grid.columns)
        if given[place] or not (is_blank(column[:1]).all() and is_blank(column).all())
    ]
    grid.columns = [grid.columns[place] for place in used]
    check_shape(len(grid.rows), len(used))
    if grid.names is None:
        return [f"column {count + 1}" for count in range(len(used))]
    return _distinct_names([given[place] for place in used], grid.notes)


def _drop_repeated_headers(grid: Grid) -> None:
    """Files that were joined end to end keep their headers."""
    if not grid.names or len(grid.names) < 2 or not all(map(is_text, grid.columns)):
        return
    repeated = np.ones(len(grid.rows), bool)
    for name, column in zip(grid.names, grid.columns, strict=False):
        repeated &= flags(pc.equal(trim(column), name))
        if not repeated.any():
            return
    grid.notes.append(f"Skipped {name_rows(grid.rows[repeated])}: the header again.")
    grid.keep(~repeated)


def _drop_footer(grid: Grid) -> None:
    if grid.options.header_row is None:  # the format has no room for one
        return
    count = len(grid.rows)
    end = count
    while end > max(1, count - MOST_FOOTER_ROWS) and _is_footer(grid, end - 1):
        end -= 1
    alone = end == count - 1 and grid.rows[end] == grid.rows[end - 1] + 1
    if end < count and not (alone and _ALSO_NAMES & set(_filled(grid, end).values())):
        text = quoted(" ".join(_filled(grid, end).values()))
        grid.notes.append(f"Skipped {name_rows(grid.rows[end:])}, below the table: {text}.")
        grid.keep(np.arange(count) < end)


def _filled(grid: Grid, row: int) -> dict[int, str]:
    values = (column[row].as_py() for column in grid.columns)
    texts = (grid.gap if value is None else str(value).strip(PADDING) for value in values)
    return {place: text for place, text in enumerate(texts) if text}


def _is_footer(grid: Grid, row: int) -> bool:
    """A total, or a line of text, that begins with a word that its column does not use."""
    cells = _filled(grid, row)
    words = {place: text for place, text in cells.items() if not is_number(text)}
    if not words:
        has_room_for_a_label = len(cells) < len(_filled(grid, 0))
        return has_room_for_a_label and all(_is_sum(grid.columns[p][: row + 1]) for p in cells)
    if len(words) > 1:
        return False
    [(place, word)] = words.items()
    first = _filled(grid, 0)
    # One more name in a column of names is a row whose other cells are empty.
    is_name = word.isalpha() and grid.rows[row] == grid.rows[row - 1] + 1
    is_name = is_name and place in first and not is_number(first[place])
    is_note = len(cells) == 1 and len(first) > 1 and not is_name
    if not (is_note or _SUMMARY.fullmatch(word)) or not is_text(grid.columns[place]):
        return False
    return not pc.any(pc.equal(trim(grid.columns[place][:row]), pa.scalar(word))).as_py()


def _is_sum(column: pa.ChunkedArray) -> bool:
    """Whether the last cell is the sum of several above it."""
    numbers = parse_numbers(column.combine_chunks().cast(pa.string()).fill_null(""), None)
    if numbers is None:
        return False
    above, last = numbers.values[np.isfinite(numbers.values)][:-1], numbers.values[-1]
    return bool((above > 0).sum() > 2 and last > above.max() and np.isclose(above.sum(), last))


def _distinct_names(given: list[str], notes: list[str]) -> list[str]:
    cleaned = [unicodedata.normalize("NFC", " ".join(name.split())) for name in given]
    reserved, names, renamed = set(cleaned), dict[str, None](), []
    for place, wanted in enumerate(cleaned):
        name, copy = wanted, 1
        while not name or name in names or (name != wanted and name in reserved):
            name = f"{wanted} ({copy + 1})" if wanted else f"unnamed {place + copy}"
            copy += 1
        names[name] = None
        if name != wanted:
            renamed.append(quoted(name))
    if renamed:
        notes.append(f"Columns with a blank or repeated name were renamed: {listed(renamed)}.")
    return list(names)
