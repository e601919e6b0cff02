"""CSV and its relatives, to a grid of text cells."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice

import numpy as np
import pyarrow as pa

from ...errors import InputError
from .grid import PADDING, Grid, check_shape
from .layout import Layout, find_layout, rows_to_look_at
from .options import ReadOptions
from .quotes import refuse_swallowed_rows, unwrapped
from .text import Dialect, as_utf8, guess_dialect

_BATCH_CELLS = 2**16
_LONG_LINE = 2**23
_SEPARATOR_LINE = re.compile(rb'"?sep=([,;\t|])"?[,;\t|]*[\r\n]')


def read_delimited(data: bytes, options: ReadOptions) -> Grid:
    data, encoding = as_utf8(data, options.encoding)
    data = unwrapped(data)
    declared = _SEPARATOR_LINE.match(data)
    dialect = guess_dialect(data, options.separator or (declared[1].decode() if declared else None))
    rows = _rows(data, dialect)
    head = []
    for row in islice(rows, rows_to_look_at(options.header_row)):
        check_shape(0, sum(map(bool, row)))
        head.append(row)
    layout = find_layout(head, options.header_row, dialect.separator)
    check_shape(0, layout.width)
    columns, short_rows = _columns(chain(head[layout.start :], rows), layout)
    grid = Grid(
        layout.names,
        columns,
        layout.start + 1 + np.arange(len(columns[0])),
        replace(
            options, encoding=encoding, separator=dialect.separator, header_row=layout.header_row
        ),
        layout.notes,
        skipped=layout.skipped,
        short_rows=short_rows,
    )
    if dialect.quote.encode() in data:
        refuse_swallowed_rows(grid, dialect.separator, data, dialect.quote)
    return grid


def _lines(data: bytes, separator: str) -> Iterator[str]:
    for line in io.TextIOWrapper(io.BytesIO(data), "utf-8", newline=""):
        if len(line) > _LONG_LINE:  # refused before it becomes millions of cells
            check_shape(0, line.count(separator) + 1)
        yield line.rstrip(" \r\n") + "\n" if separator == " " else line


def _rows(data: bytes, dialect: Dialect) -> Iterator[list[str]]:
    """The cells of each row. An empty line is a row of no cells."""
    reader = csv.reader(
        _lines(data, dialect.separator),
        delimiter=dialect.separator,
        quotechar=dialect.quote,
        escapechar=dialect.escape,
        skipinitialspace=dialect.is_padded,
    )
    number = 1
    try:
        for row in reader:
            yield row
            number += 1
    except csv.Error:
        is_unpaired = data.count(dialect.quote.encode()) % 2
        raise InputError(
            f"Row {number} has a cell of more than {csv.field_size_limit():,} characters. "
            + ("Look for a quotation mark that is not closed." if is_unpaired else "Shorten it.")
        ) from None


def _columns(rows: Iterable[list[str]], layout: Layout) -> tuple[list[pa.ChunkedArray], list[int]]:
    """The rows as columns of text, and the numbers of the rows that had too few cells."""
    width = layout.width
    chunks: list[list[pa.Array]] = [[] for _ in range(width)]
    cells: list[str] = []
    short_rows = []
    batch_cells = max(_BATCH_CELLS, 256 * width)

    def store_batch() -> None:
        batch = pa.array(cells, pa.string())
        cells.clear()
        for index, column in enumerate(chunks):
            column.append(batch.take(np.arange(index, len(batch), width)))

    for number, row in enumerate(rows, layout.start + 1):
        if len(row) != width:
            if any(cell.strip(PADDING) for cell in row[width:]):
                raise InputError(
                    f"Row {number} has {len(row)} cells, but the table has {width} columns. "
                    "Put quotation marks round any value that contains the separator, "
                    "or choose another separator or header row."
                )
            if 1 < len(row) < len(layout.names or chunks):
                short_rows.append(number)
            row = row[:width] + [""] * (width - len(row))
        cells += row
        if len(cells) >= batch_cells:
            # The exact count is checked once empty rows and footnotes have gone.
            check_shape(number - rows_to_look_at(layout.start), width)
            store_batch()
    store_batch()
    return [pa.chunked_array(column) for column in chunks], short_rows
