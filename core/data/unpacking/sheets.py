"""The filled rows and columns of a workbook's sheet. This runs in the child process."""

import datetime as dt
import io
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from typing import Any

from python_calamine import (
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    MergedCellsNotSupported,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from .child import Refusal

# A time of day or a duration is a pair: its hours, and its text. An empty cell is "".
Cell = float | str | tuple[float, str]
_DAY_ZERO = dt.datetime(1899, 12, 31)


def names(data: bytes) -> list[str]:
    return list(_worksheets(_open(data)))


def read(data: bytes, wanted: str | None) -> dict[str, Any]:
    """`names` of all sheets; and, if there is one to read, its `name` and cells.

    `columns` hold the `rows` (numbered from 0) that are not empty. Each of `merges` is a column's
    index, and the slice of it that one value is merged over.
    """
    book = _open(data)
    visible = _worksheets(book)
    best: dict[str, Any] = {"names": list(visible), "name": "", "rows": []}
    size = -1
    # The first sheet, unless a later one is over twice its size: notes often come first.
    for name in visible:
        if name == wanted or (wanted is None and visible[name]):
            sheet, merges = _load(book, name, data)
            if sheet.height * sheet.width > 2 * size:
                cells = _cells(sheet, merges)
                if (filled := len(cells["rows"]) * len(cells["columns"])) > 2 * size:
                    best, size = best | cells | {"name": name}, filled
            del sheet
    return best


def _open(data: bytes) -> CalamineWorkbook:
    try:
        return CalamineWorkbook.from_filelike(io.BytesIO(data))
    except PasswordError:
        raise Refusal("The workbook has a password. Save a copy without one.") from None


def _worksheets(book: CalamineWorkbook) -> dict[str, bool]:
    """Whether each is visible."""
    sheets = (sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet)
    return {sheet.name: sheet.visible == SheetVisibleEnum.Visible for sheet in sheets}


def _load(book: CalamineWorkbook, name: str, data: bytes) -> tuple[CalamineSheet, Any]:
    try:
        sheet = book.get_sheet_by_name(name, load_merged_cells=True)
        return sheet, sheet.merged_cell_ranges
    except MergedCellsNotSupported:
        from .positions import ods_merges

        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        return sheet, ods_merges(data, book.sheet_names.index(name))


def _cells(sheet: CalamineSheet, merges: Any) -> dict[str, Any]:
    if sheet.end is None:
        return {"rows": [], "columns": [], "merges": []}
    every_row: Iterator[list] = sheet.iter_rows(preserve_errors=True)
    rows: dict[int, list] = {}
    number = -1
    try:
        for number, row in enumerate(every_row):
            if row.count("") < len(row):
                rows[number] = row
    except OverflowError:
        raise Refusal(
            f"A duration in row {number + 2} is too long to read. Format its cell as a number."
        ) from None
    # Rows may or may not start at column A, but they all end at the last column.
    numbers, left = list(rows), sheet.end[1] + 1 - max(map(len, rows.values()), default=0)
    columns = {
        position: _column(cells)
        for position, cells in enumerate(zip(*rows.values(), strict=True), left)
        if cells.count("") < len(cells)
    }
    index = {position: count for count, position in enumerate(columns)}
    down = [
        (index[first], bisect_left(numbers, top), bisect_right(numbers, bottom))
        for (top, first), (bottom, last) in merges
        if first == last and first in index and top in rows
    ]
    return {"rows": numbers, "columns": list(columns.values()), "merges": sorted(down)}


def _column(cells: tuple) -> list[Cell]:
    kinds = set(map(type, cells))
    if kinds <= {float, str}:
        return list(cells)
    has_times = bool(kinds & {dt.time, dt.timedelta})
    return [_cell(cell, has_times) for cell in cells]


def _cell(cell: Any, among_times: bool) -> Cell:
    if type(cell) in (float, int):
        return float(cell)
    if isinstance(cell, CellError):
        return cell.value if cell.value.startswith("#") else "#N/A"
    if isinstance(cell, dt.timedelta):
        span = cell
    elif isinstance(cell, dt.time):
        span = dt.datetime.combine(_DAY_ZERO, cell) - _DAY_ZERO
    elif among_times and isinstance(cell, dt.date) and (cell.year, cell.month) < (1900, 3):
        # From 24:00 on, a cell formatted h:mm arrives as a day in 1900.
        span = dt.datetime.fromisoformat(cell.isoformat()) - _DAY_ZERO
    else:
        return str(cell)
    return span / dt.timedelta(hours=1), str(cell)
