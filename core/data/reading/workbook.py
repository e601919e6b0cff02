"""Excel and OpenDocument workbooks, to a grid."""

import io
import re
import zipfile
import zlib
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pyarrow as pa
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    MergedCellsNotSupported,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from ...errors import InputError
from ...limits import limits
from .grid import EMPTY_FILE, Grid, check_bytes, check_shape, quoted
from .layout import find_layout, rows_to_look_at
from .options import Question, ReadOptions

ZIP_SIGNATURE = b"PK\x03\x04"
SIGNATURES = (ZIP_SIGNATURE, b"\xd0\xcf\x11\xe0")
_DAMAGE = (CalamineError, zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, OSError)
_LAST_CELL = re.compile(rb'<dimension ref="\w+:([A-Z]+)(\d+)"')
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c r="([A-Z]+)(\d+)"[^>/]*><[^/]')
_THREE_DECIMALS = re.compile(r"-?[1-9]\d{0,2}\.\d{3}")


def read_workbook(data: bytes, options: ReadOptions) -> Grid:
    try:
        with _opened(data) as book:
            found = [s for s in book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
            sheets = tuple(s.name for s in found)
            visible = [s.name for s in found if s.visible == SheetVisibleEnum.Visible]
            if options.sheet is not None and options.sheet not in sheets:
                message = f"The workbook has no sheet {quoted(options.sheet)}. Choose another."
                raise Question(message, "sheet", {name: name for name in sheets})
            sheet = _main_sheet(book, visible if options.sheet is None else [options.sheet])
    except PasswordError:
        raise InputError("The workbook has a password. Save a copy without one.") from None
    except _DAMAGE:
        raise InputError(
            "This file is not a workbook that can be read. If it is an archive, unpack it; "
            "otherwise save it again as .xlsx or CSV."
        ) from None
    grid = _grid(sheet, replace(options, sheet=sheet.name))
    grid.sheets = sheets
    if options.sheet is None and len(sheets) > 1:
        grid.notes.insert(0, f"Read the sheet {quoted(sheet.name)}, one of {len(sheets)}.")
    return grid


def sheet_names(data: bytes) -> tuple[str, ...]:
    """For choosing another when a sheet cannot be read. Empty if this is no sound workbook."""
    if data.startswith(SIGNATURES):
        with suppress(InputError, *_DAMAGE), _opened(data) as book:
            return tuple(s.name for s in book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet)
    return ()


def _opened(data: bytes) -> CalamineWorkbook:
    if data.startswith(ZIP_SIGNATURE):
        _check_unpacked(data)
    return CalamineWorkbook.from_filelike(io.BytesIO(data))


def _check_unpacked(data: bytes) -> None:
    """A sheet is loaded as a full rectangle, so one far-off cell can cost gigabytes."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        check_bytes(sum(part.file_size for part in archive.infolist()))
        for name in archive.namelist():
            if not re.fullmatch(r"xl/worksheets/[^/]+\.xml", name):
                continue
            with archive.open(name) as part:
                stated = _LAST_CELL.search(part.read(4096))
            if stated and _column_number(stated[1]) * int(stated[2]) <= limits().cells:
                continue
            # The stated size includes cells that have only a format, which cost nothing.
            columns, rows = set(), 0
            for cell in _FILLED_CELL.finditer(archive.read(name)):
                columns.add(cell[1])
                rows = max(rows, int(cell[2]))
            limits().check(
                "cells",
                (rows - 1) * (max(map(_column_number, columns), default=0) - 2),
                f"A sheet reaches row {rows:,}. Clear cells far from the table, or save as CSV.",
            )


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**power for power, letter in enumerate(reversed(letters)))


def _main_sheet(book: CalamineWorkbook, names: list[str]) -> CalamineSheet:
    """The first sheet, unless a later one is over twice its size: notes often come first."""
    best = None
    for name in names:
        try:
            sheet = book.get_sheet_by_name(name, load_merged_cells=True)
        except MergedCellsNotSupported:
            sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        if best is None or sheet.height * sheet.width > 2 * best.height * best.width:
            best = sheet
    if best is None:
        raise InputError(EMPTY_FILE)
    return best


def _grid(sheet: CalamineSheet, options: ReadOptions) -> Grid:
    if sheet.start is None:
        raise InputError(f"The sheet {quoted(sheet.name)} is empty. Choose one that has the data.")
    look_at = rows_to_look_at(options.header_row)
    check_shape(sheet.height - look_at, sheet.width)
    rows, above = sheet.to_python(preserve_errors=True), sheet.start[0]
    head: list[list[str]] = [[] for _ in range(above)]
    head += [[_text(cell) for cell in row] for row in rows[:look_at]]
    layout = find_layout(head, options.header_row)
    with suppress(MergedCellsNotSupported):
        _fill_merged(rows, sheet.merged_cell_ranges, sheet.start, layout.start)
    columns = [_column(cells) for cells in zip(*rows[layout.start - above :], strict=True)]
    numbers = layout.start + 1 + np.arange(len(columns[0]))
    options = replace(options, header_row=layout.header_row)
    return Grid(layout.names, columns, numbers, options, layout.notes)


def _fill_merged(rows: list[list], ranges: list, corner: tuple[int, int], start: int) -> None:
    """A value merged down a column is stored in its top cell, and holds for each row of data."""
    for (top, left), (bottom, right) in ranges:
        place, block = left - corner[1], rows[top - corner[0] : bottom - corner[0] + 1]
        if top >= start and left == right and block and 0 <= place < len(block[0]):
            for row in block[1:]:
                if row[place] == "" and any(cell != "" for cell in row):
                    row[place] = block[0][place]


def _column(cells: tuple) -> pa.ChunkedArray:
    if all(type(cell) in (float, int) or cell == "" for cell in cells):
        return pa.chunked_array([[None if cell == "" else cell for cell in cells]], pa.float64())
    return pa.chunked_array([[_text(cell) for cell in cells]], pa.string())


def _text(cell: object) -> str:
    if isinstance(cell, CellError):
        return "#N/A" if not cell.value.startswith("#") else cell.value
    if not isinstance(cell, float):
        return str(cell)
    text = repr(cell).removesuffix(".0")
    # A stored number is not in doubt, so it must not look like 1.234 with a thousands point.
    return text + "0" if _THREE_DECIMALS.fullmatch(text) else text
