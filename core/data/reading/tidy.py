"""Take away what is not data (empty rows and columns, totals, footnotes) and name the columns."""

import unicodedata

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...errors import InputError
from .footer import drop_footer
from .grid import (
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
from .totals import drop_subtotals


def tidy(grid: Grid) -> list[str]:
    """Trim the grid in place, and return a distinct name for each of its columns."""
    if not grid.options.keep_rows:
        if not grid.gap:  # otherwise every cell of a number column had something in it
            grid.keep(~blank_rows(grid.columns))
        _drop_repeated_headers(grid)
        if grid.options.header_row is not None:  # otherwise the format has no room for such rows
            drop_footer(grid)
            drop_subtotals(grid)
    _report_short_rows(grid)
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
    repeated, in_order = np.ones((2, len(grid.rows)), bool)
    for name, column in zip(grid.names, map(trim, grid.columns), strict=False):
        repeated &= flags(pc.is_in(column, pa.array(grid.names, column.type)))
        if not repeated.any():
            return
        in_order &= flags(pc.equal(column, name))
    for row in np.flatnonzero(repeated & ~in_order)[:20]:
        if {trim(column[row : row + 1])[0].as_py() for column in grid.columns} == set(grid.names):
            raise InputError(
                f"A second table starts in row {grid.rows[row]}, with its columns in another "
                "order. Put them in the same order."
            )
    if not (repeated := in_order).any():
        return
    grid.notes.append(f"Skipped {name_rows(grid.rows[repeated])}: the header again.")
    grid.keep(~repeated)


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
