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
_ODS_TAG = re.compile(rb"<table:(table|table-row|(?:covered-)?table-cell)(?=[ />])([^>]*)>")


def far_cell(data: bytes) -> str | None:
    """The name of a cell, such as AU1048576, that makes a sheet mostly empty space."""
    cells = list(_filled_cells(data)) or [(0, 0)]
    lowest, rightmost = max(cells), max(cells, key=lambda cell: cell[::-1])
    down = (lowest[0] + 1) / len({row for row, _ in cells})
    across = (rightmost[1] + 1) / len({column for _, column in cells})
    row, column = lowest if down > across else rightmost
    is_sparse = down * across > 4 and (lowest[0] + 1) * (rightmost[1] + 1) > 1_000_000
    return f"{_letters(column)}{row + 1}" if is_sparse else None


def ods_merges(data: bytes, sheet: int) -> Iterator[tuple[Position, Position]]:
    """The first and last cell of each range in a sheet that is merged over several rows."""
    xml = _part(zipfile.ZipFile(io.BytesIO(data)), "content.xml")
    edges = [*(match.start() for match in re.finditer(rb"<table:table[ >]", xml)), len(xml)]
    part = memoryview(xml)[edges[sheet] : edges[sheet + 1]]
    if re.search(rb'number-rows-spanned="(?!1")', part):
        for (row, column), tag in _ods_cells(part, b"rows-spanned"):
            height, width = _count(tag, b"rows-spanned"), _count(tag, b"columns-spanned")
            yield (row, column), (row + height - 1, column + width - 1)


def _filled_cells(data: bytes) -> Iterator[Position]:
    """Those of all sheets together."""
    if not data.startswith(b"PK"):
        yield from (struct.unpack("<HH", cell) for cell in _XLS_CELL.findall(data))
        return
    archive = zipfile.ZipFile(io.BytesIO(data))
    columns = {_letters(column).encode(): column for column in range(2**14)}
    for name in archive.namelist():
        if name == "content.xml":
            yield from (at for at, _ in _ods_cells(_part(archive, name), b"value-type"))
        elif re.fullmatch(r"xl/worksheets/[^/]+\.xml", name):
            cells = _XLSX_CELL.findall(_part(archive, name))
            yield from ((int(row) - 1, columns[letters]) for letters, row in cells)
        elif re.fullmatch(r"xl/worksheets/[^/]+\.bin", name):
            yield from _xlsb_cells(_part(archive, name))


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


def _ods_cells(xml: bytes | memoryview, attribute: bytes) -> Iterator[tuple[Position, bytes]]:
    """The position and attributes of each cell that has this attribute."""
    row = next_row = column = 0
    for element, tag in map(re.Match.groups, _ODS_TAG.finditer(xml)):
        if element == b"table":
            next_row = 0
        elif element == b"table-row":
            row, next_row, column = next_row, next_row + _count(tag, b"rows-repeated"), 0
        else:
            if attribute in tag:
                yield (row, column), tag
            column += _count(tag, b"columns-repeated")


def _count(tag: bytes, attribute: bytes) -> int:
    _, found, rest = tag.partition(attribute + b'="')
    return int(rest.partition(b'"')[0]) if found else 1


def _letters(column: int) -> str:
    return "" if column < 0 else _letters(column // 26 - 1) + chr(65 + column % 26)
