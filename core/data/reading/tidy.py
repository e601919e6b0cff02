"""Drop empty rows and columns, report the rows that were skipped, and name the columns."""

import unicodedata

import numpy as np

from ...errors import InputError
from .grid import Grid, blank_rows, check_shape, is_blank, listed, name_rows, quoted
from .layout import NO_ROWS
from .skipping import skip_non_data_rows


def tidy(grid: Grid) -> list[str]:
    """Trim the grid in place, and return a distinct name for each of its columns."""
    # A format with no header row has only data.
    if not grid.options.keep_rows and grid.options.header_row is not None:
        grid.keep(~blank_rows(grid.columns))
        skip_non_data_rows(grid)
    _report_skipped_rows(grid)
    _report_short_rows(grid)
    if len(grid.rows) == 0:
        raise InputError(NO_ROWS)
    given = (grid.names or []) + [""] * len(grid.columns)
    used = [i for i, column in enumerate(grid.columns) if given[i] or not is_blank(column).all()]
    grid.columns = [grid.columns[position] for position in used]
    check_shape(len(grid.rows), len(used))
    if grid.names is None:
        return [f"column {count + 1}" for count in range(len(used))]
    return _distinct_names([given[position] for position in used], grid.notes)


def _report_skipped_rows(grid: Grid) -> None:
    grid.skipped.sort()
    for reason in dict.fromkeys(row.reason for row in grid.skipped):
        rows = [row for row in grid.skipped if row.reason == reason]
        numbers = name_rows([row.number for row in rows])
        grid.notes.append(f"Skipped {numbers} ({reason}): {quoted(rows[0].text)}.")


def _report_short_rows(grid: Grid) -> None:
    if not grid.short_rows or not len(short := np.intersect1d(grid.short_rows, grid.rows)):
        return
    if grid.options.separator == " ":
        raise InputError(
            f"Too few cells in {name_rows(short)}, and spaces do not show which are empty. "
            "Write NA in each empty cell, or save the file as CSV."
        )
    grid.notes.append(f"Too few cells in {name_rows(short)}: the last columns count as empty.")


def _distinct_names(given: list[str], notes: list[str]) -> list[str]:
    cleaned = [unicodedata.normalize("NFC", " ".join(name.split())) for name in given]
    reserved, names, renamed = set(cleaned), dict[str, None](), []
    for position, wanted in enumerate(cleaned):
        name, copy = wanted, 1
        while not name or name in names or (name != wanted and name in reserved):
            name = f"{wanted} ({copy + 1})" if wanted else f"unnamed {position + copy}"
            copy += 1
        names[name] = None
        if name != wanted:
            renamed.append(quoted(name))
    if renamed:
        notes.append(f"Columns with a blank or repeated name were renamed: {listed(renamed)}.")
    return list(names)
