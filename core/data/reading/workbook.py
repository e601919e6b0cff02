"""Excel and OpenDocument workbooks, to a grid."""

import re
from bisect import bisect_left
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa

from ...errors import InputError
from ..unpacking.process import WORKBOOK_SIGNATURES, TooLarge, memory_for, unpack
from .grid import Grid, check_bytes, check_shape, is_text, quoted
from .layout import HEAD_ROWS, find_layout
from .options import Question, ReadOptions

_DAMAGED = (
    "This file is not a workbook that can be read. If it is an archive, unpack it; "
    "otherwise save it again as .xlsx or CSV."
)
_THREE_DECIMALS = re.compile(r"-?[1-9]\d{0,2}\.\d{3}")
# What a cell, and a character in it, cost at most on their way to the table.
_CELL_BYTES, _CHARACTER_BYTES = 150, 10
# Parsing text takes time and not memory. One step of it is charged this much, to bound it too.
_STEP_BYTES = 500


def read_workbook(data: bytes, options: ReadOptions) -> Grid:
    try:
        sheet = unpack("sheets.read", data, options.sheet, damaged=_DAMAGED)
    except InputError as error:  # calamine takes the very largest .ods sheets for damaged ones
        raise _far_cell(data) or error from None
    sheets, name = tuple(sheet["names"]), sheet["name"]
    if options.sheet is not None and options.sheet not in sheets:
        message = f"The workbook has no sheet {quoted(options.sheet)}. Choose another."
        raise Question(message, "sheet", {name: name for name in sheets})
    if not sheet["rows"]:
        raise InputError(f"The sheet {quoted(name)} is empty. Choose one that has the data.")
    grid = _grid(sheet, replace(options, sheet=name), data)
    grid.sheets = sheets
    if options.sheet is None and len(sheets) > 1:
        where = f"sheet {sheets.index(name) + 1} of {len(sheets)}"
        grid.notes.insert(0, f"Read {quoted(name)}, {where}.")
    return grid


def sheet_names(data: bytes) -> tuple[str, ...]:
    """For choosing another when a sheet cannot be read. Empty if this is no sound workbook."""
    if data.startswith(WORKBOOK_SIGNATURES):
        with suppress(InputError):
            return tuple(unpack("sheets.names", data, damaged=_DAMAGED, time_share=0.2))
    return ()


def _far_cell(data: bytes) -> InputError | None:
    """A sheet is loaded as a full rectangle, so one far-off cell can cost gigabytes."""
    with suppress(InputError):
        if cell := unpack("positions.far_cell", data, damaged=_DAMAGED, time_share=0.35):
            return InputError(
                f"Cell {cell} lies so far from the rest that its sheet is too large to read. "
                "Clear that cell, or copy the table to a new workbook."
            )
    return None


def _grid(sheet: dict[str, Any], options: ReadOptions, data: bytes) -> Grid:
    rows, columns = sheet["rows"], sheet["columns"]
    look_at = HEAD_ROWS + (options.header_row or 0)
    height = rows[-1] + 1 if options.keep_rows else len(rows)
    check_shape(height - look_at, len(columns))
    if (spare := memory_for(data) - height * len(columns) * _CELL_BYTES) < 0:
        raise _far_cell(data) or TooLarge
    _check_text(columns, spare)
    head = {row: [_text(cells[i]) for cells in columns] for i, row in enumerate(rows[:look_at])}
    grid, start, _ = find_layout(head, options)
    first = bisect_left(rows, start)
    _fill_merged(columns, sheet["merges"], first)
    _check_text(columns, spare)
    grid.rows = 1 + np.array(range(start, rows[-1] + 1) if options.keep_rows else rows[first:], int)
    for index, cells in enumerate(column[first:] for column in columns):
        if options.keep_rows:  # the empty rows come back
            filled = dict(zip(rows[first:], cells, strict=True))
            cells = [filled.get(row, "") for row in range(start, rows[-1] + 1)]
        times = list(map(type, cells)).count(tuple) if options.declared_categories else 0
        if times > (len(cells) - cells.count("")) / 2:
            cells = [cell[0] if type(cell) is tuple else cell for cell in cells]
            name = "".join((grid.names or [])[index : index + 1]) or f"column {index + 1}"
            grid.notes.append(f"Column {quoted(name)} is read as numbers, in hours: 5:30 is 5.5.")
        grid.columns.append(_array(cells))
    if sum(map(_parsing_steps, filter(is_text, grid.columns))) * _STEP_BYTES > memory_for(data):
        raise TooLarge
    return grid


def _parsing_steps(column: pa.ChunkedArray) -> int:
    """One for each distinct text, and about what the column itself and its sample take."""
    return len(column.unique()) + 100 + min(len(column), 500) // 2


def _check_text(columns: list[list], spare_bytes: int) -> None:
    size = sum(len(cell) for column in columns for cell in column if type(cell) is str)
    check_bytes(size)
    if size * _CHARACTER_BYTES > spare_bytes:
        raise TooLarge


def _fill_merged(columns: list[list], merges: list[tuple[int, int, int]], first: int) -> None:
    """A value merged down a column is stored in its top cell, and holds for each row of data."""
    done = (0, 0)
    for index, top, end in merges:
        if top >= first and (index, top) >= done:  # ranges overlap only in a damaged file
            cells, done = columns[index], (index, end)
            cells[top:end] = [cells[top] if cell == "" else cell for cell in cells[top:end]]


def _array(cells: list) -> pa.ChunkedArray:
    if not all(type(cell) is float or cell == "" for cell in cells):
        return pa.chunked_array([[_text(cell) for cell in cells]], pa.string())
    numbers = pa.chunked_array([[None if cell == "" else cell for cell in cells]], pa.float64())
    with suppress(pa.ArrowInvalid):  # as text, a long whole number then keeps its digits
        return numbers.cast(pa.int64())
    return numbers


def _text(cell: Any) -> str:
    if not isinstance(cell, float):
        return cell[1] if isinstance(cell, tuple) else cell
    text = repr(cell).removesuffix(".0")
    # A stored number is not in doubt, so it must not look like 1.234 with a thousands point.
    return text + "0" if _THREE_DECIMALS.fullmatch(text) else text
