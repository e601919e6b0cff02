"""Where cells stand, for what calamine does not tell: merges in .ods, and a far-off cell.

This runs in the child process. Rows and columns count from 0.
"""

import io
import re
import shutil
import struct
import zipfile
from collections.abc import Iterator

Position = tuple[int, int]
_XLSX_CELL = re.compile(rb'<(?:\w+:)?c [^>]*?\br="([A-Z]+)(\d+)"[^>]*(?<!/)><[^/]')
# The records Number, RK, LabelSst and BoolErr: a type and a length, then the row and column.
_XLS_CELL = re.compile(rb"(?:\x03\x02\x0e|\x7e\x02\x0a|\xfd\x00\x0a|\x05\x02\x08)\0(...\0)", re.S)
_XLSB_RECORD = re.compile(rb"([\x80-\xff]?.)([\x80-\xff]*.)", re.S)
_ODS_SHEET = re.compile(rb"<table:table[ >]")
_ODS_ROW = re.compile(rb"<table:table-row\b([^>]*)>")
_ODS_CELL = re.compile(rb"<table:(?:covered-)?table-cell\b([^>]*)>")
_ODS_SPAN = re.compile(rb'number-rows-spanned="(?!1")')
_ODS_VALUE = re.compile(rb"value-type=")


def far_cell(data: bytes) -> str | None:
    """The name of a cell, such as AU1048576, that makes a sheet mostly empty space."""
    for sheet in _filled_cells(data):
        if cells := list(sheet):
            lowest, rightmost = max(cells), max(cells, key=lambda cell: cell[::-1])
            down = (lowest[0] + 1) / len({row for row, _ in cells})
            across = (rightmost[1] + 1) / len({column for _, column in cells})
            if down * across > 4 and (lowest[0] + 1) * (rightmost[1] + 1) > 1_000_000:
                row, column = lowest if down > across else rightmost
                return f"{_letters(column)}{row + 1}"
    return None


def ods_merges(data: bytes, sheet: int) -> Iterator[tuple[Position, Position]]:
    """The first and last cell of each range that is merged over several rows."""
    xml = _part(zipfile.ZipFile(io.BytesIO(data)), "content.xml")
    for start, end in _ods_sheets(xml)[sheet : sheet + 1]:
        if _ODS_SPAN.search(xml, start, end):
            for (row, column), tag in _ods_cells(xml, start, end, _ODS_SPAN):
                height, width = _count(tag, b"rows-spanned"), _count(tag, b"columns-spanned")
                yield (row, column), (row + height - 1, column + width - 1)


def _filled_cells(data: bytes) -> Iterator[Iterator[Position]]:
    """For each sheet; in .xls, for all sheets together."""
    if not data.startswith(b"PK"):
        yield (struct.unpack("<HH", cell) for cell in _XLS_CELL.findall(data))
        return
    archive = zipfile.ZipFile(io.BytesIO(data))
    for name in archive.namelist():
        if name == "content.xml":
            xml = _part(archive, name)
            for start, end in _ods_sheets(xml):
                yield (position for position, _ in _ods_cells(xml, start, end, _ODS_VALUE))
        elif re.fullmatch(r"xl/worksheets/[^/]+\.xml", name):
            cells = _XLSX_CELL.findall(_part(archive, name))
            columns = {letters: _column(letters) for letters in {cell[0] for cell in cells}}
            yield ((int(row) - 1, columns[letters]) for letters, row in cells)
        elif re.fullmatch(r"xl/worksheets/[^/]+\.bin", name):
            yield _xlsb_cells(_part(archive, name))


def _part(archive: zipfile.ZipFile, name: str) -> bytes:
    """`archive.read` would hold it several times over."""
    shutil.copyfileobj(archive.open(name), content := io.BytesIO())
    return content.getvalue()


def _xlsb_cells(part: bytes) -> Iterator[Position]:
    """Record type 0 starts a row, and types 2 to 11 are filled cells."""
    at = row = 0
    while record := _XLSB_RECORD.match(part, at):
        kind, first_field = record[1][0], part[record.end() : record.end() + 4]
        if kind == 0:
            row = int.from_bytes(first_field, "little")
        elif 2 <= kind <= 11:
            yield row, int.from_bytes(first_field, "little")
        at = record.end() + sum((byte & 127) << 7 * n for n, byte in enumerate(record[2]))


def _ods_sheets(xml: bytes) -> list[tuple[int, int]]:
    starts = [match.start() for match in _ODS_SHEET.finditer(xml)]
    return list(zip(starts, [*starts[1:], len(xml)], strict=False))


def _ods_cells(
    xml: bytes, start: int, end: int, wanted: re.Pattern[bytes]
) -> Iterator[tuple[Position, bytes]]:
    """The position and attributes of each cell whose attributes match `wanted`."""
    row = 0
    for opening in _ODS_ROW.finditer(xml, start, end):
        closing = opening.end()
        if not opening[1].endswith(b"/"):
            closing = xml.find(b"</table:table-row>", closing)
        if wanted.search(xml, opening.end(), closing):
            column = 0
            for tag in _ODS_CELL.findall(xml, opening.end(), closing):
                if wanted.search(tag):
                    yield (row, column), tag
                column += _count(tag, b"columns-repeated")
        row += _count(opening[1], b"rows-repeated")


def _count(tag: bytes, attribute: bytes) -> int:
    _, found, rest = tag.partition(attribute + b'="')
    return int(rest.partition(b'"')[0]) if found else 1


def _column(letters: bytes) -> int:
    return sum((letter - 64) * 26**power for power, letter in enumerate(reversed(letters))) - 1


def _letters(column: int) -> str:
    return "" if column < 0 else _letters(column // 26 - 1) + chr(65 + column % 26)
