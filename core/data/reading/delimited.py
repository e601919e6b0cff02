"""CSV and its relatives, to a grid of text cells."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv as arrow_csv

from ...errors import InputError
from ...limits import limits
from .grid import MOST_FOOTER_ROWS, PADDING, Grid, check_shape
from .layout import Layout, find_layout, rows_to_look_at
from .options import ReadOptions
from .plain import Plain, plain_columns
from .quotes import refuse_swallowed_rows, unwrapped
from .text import Dialect, as_utf8, guess_dialect

_BLOCK_BYTES = 2**20
_HEAD_BYTES = 2**20
_SEPARATOR_LINE = re.compile(rb'"?sep=([,;\t|])"?[,;\t|]*[\r\n]')


def read_delimited(data: bytes, options: ReadOptions) -> Grid:
    data, encoding = as_utf8(data, options.encoding)
    if re.match(rb'\s*(%PDF|<(!doctype|html|\?xml|table)\b|\[?\s*\{\s*")', data, re.IGNORECASE):
        raise InputError("This file is PDF, HTML, XML or JSON. Save its table as CSV or .xlsx.")
    data = unwrapped(data)
    declared = _SEPARATOR_LINE.match(data)
    dialect = guess_dialect(data, options.separator or (declared[1].decode() if declared else None))
    # Before anything is parsed: one line can hold millions of cells.
    first_line = re.match(rb'[^\r\n"]*', data[:_HEAD_BYTES])
    if first_line and dialect.separator != " ":
        check_shape(0, first_line[0].rstrip(b",;\t").count(dialect.separator.encode()) + 1)
    data = _without_padding(data, dialect)
    try:
        head, starts = _head(data, dialect, rows_to_look_at(options.header_row))
        layout = find_layout(head, options.header_row, dialect.separator)
        check_shape(0, layout.width)
        body = pa.py_buffer(data)[starts[layout.start] :]
        _check_length(body, dialect, layout.width)
        # Without quotes every line is a row, which spares the parser a pass over the file.
        is_quoted = data.find(dialect.quote.encode(), starts[layout.start]) >= 0
        options = replace(
            options, encoding=encoding, separator=dialect.separator, header_row=layout.header_row
        )
        grid = Grid(layout.names, [], np.empty(0, int), options, layout.notes)
        # A gap that first comes far down would otherwise cost a second pass.
        first_n = data.find(b"N", starts[-1])
        likely_gap = "NA" if first_n > 0 and data.startswith(b"NA", first_n) else ""
        plain = plain_columns(head[layout.start :], layout.width, options, likely_gap)
        _parse(body, dialect, layout, plain, grid, is_quoted or bool(dialect.escape))
    except (csv.Error, pa.ArrowInvalid):
        raise InputError(
            "The file has a cell that never ends. Look for a quotation mark that is not closed."
        ) from None
    if is_quoted:
        refuse_swallowed_rows(grid, dialect.separator, data, dialect.quote)
    return grid


def _without_padding(data: bytes, dialect: Dialect) -> bytes:
    """Remove spaces that the parser would take for empty cells, or that hide an opening quote."""
    separator, quote = dialect.separator, dialect.quote
    in_quotes = f"({quote}[^{quote}]*{quote})"
    if separator == " " and any(run in data for run in (b"  ", b"\n ", b" \n", b" \r")):
        pattern, kept = rf"{in_quotes}| *([\r\n]) *|( ) +", r"\1\2\3"
        data = data.strip(b" ")
    elif quote.encode() in data and re.search(
        f"{re.escape(separator)} +{quote}[^{quote}]".encode(), data[:_HEAD_BYTES]
    ):
        pattern, kept = rf"{in_quotes}|(\x{ord(separator):02x}) +", r"\1\2"
    else:
        return data
    return pc.replace_substring_regex(pa.scalar(data, pa.large_binary()), pattern, kept).as_py()


def _split(lines: Iterable[str], dialect: Dialect) -> Iterator[list[str]]:
    return csv.reader(
        lines, delimiter=dialect.separator, quotechar=dialect.quote, escapechar=dialect.escape
    )


def _head(data: bytes, dialect: Dialect, count: int) -> tuple[list[list[str]], list[int]]:
    """The first rows, whatever their lengths, and the byte at which each starts."""
    position = 0

    def lines() -> Iterator[str]:
        nonlocal position
        for line in io.TextIOWrapper(io.BytesIO(data), "utf-8", newline=""):
            position += len(line.encode())
            yield line

    rows, starts = [], [0]
    for row in islice(_split(lines(), dialect), count):
        check_shape(0, sum(map(bool, row)))
        rows.append(row)
        starts.append(position)
    return rows, starts


def _parse_options(
    dialect: Dialect, on_uneven: Callable[[arrow_csv.InvalidRow], str] | None, skip_empty: bool
) -> arrow_csv.ParseOptions:
    return arrow_csv.ParseOptions(
        delimiter=dialect.separator,
        quote_char=dialect.quote,
        escape_char=dialect.escape or False,
        newlines_in_values=True,
        ignore_empty_lines=skip_empty,
        invalid_row_handler=on_uneven,
    )


def _read_options(width: int, threads: bool) -> arrow_csv.ReadOptions:
    names = [str(place) for place in range(width)]
    return arrow_csv.ReadOptions(column_names=names, block_size=_BLOCK_BYTES, use_threads=threads)


def _check_length(body: pa.Buffer, dialect: Dialect, width: int) -> None:
    """Refuse too many rows before any is kept. Lines are quick to count, but may not be rows."""
    characters = np.frombuffer(body, np.uint8)
    blocks = np.split(characters, range(2**18, len(characters), 2**18))
    end = ord("\n" if ord("\n") in blocks[0] else "\r")
    lines = sum(np.count_nonzero(block == end) for block in blocks)
    if lines <= min(limits().rows, limits().cells / width):
        return
    rows = -MOST_FOOTER_ROWS

    def count(_: arrow_csv.InvalidRow) -> str:
        nonlocal rows
        rows += 1
        return "skip" if rows <= most else "error"

    most = limits().rows
    first_only = arrow_csv.ConvertOptions(default_column_type=pa.binary(), include_columns=["0"])
    try:
        for block in arrow_csv.open_csv(
            pa.BufferReader(body),
            _read_options(width, threads=False),
            _parse_options(dialect, count, skip_empty=True),
            first_only,
        ):
            rows += len(block)
            check_shape(rows, width)
    finally:
        check_shape(rows, width)


def _parse(
    body: pa.Buffer, dialect: Dialect, layout: Layout, plain: Plain, grid: Grid, has_breaks: bool
) -> None:
    uneven: dict[int, str] = {}

    def set_aside(row: arrow_csv.InvalidRow) -> str:
        uneven[row.number - 1] = row.text
        return "skip"

    def read(tidy: bool) -> list[pa.ChunkedArray]:
        parsing = _parse_options(dialect, None if tidy else set_aside, skip_empty=False)
        parsing.newlines_in_values = has_breaks
        return arrow_csv.read_csv(
            pa.BufferReader(body),
            # Only on one thread does the parser know the number of an uneven row.
            _read_options(layout.width, threads=tidy),
            parsing,
            arrow_csv.ConvertOptions(
                column_types={str(place): kind for place, kind in plain.types.items() if tidy},
                default_column_type=pa.string(),
                decimal_point=plain.decimal or ".",
                null_values=[plain.gap],
                check_utf8=False,
            ),
        ).columns

    try:
        grid.columns = read(tidy=True)
        grid.decimal, grid.gap = plain.decimal, plain.gap if plain.types else ""
    except pa.ArrowInvalid:
        pa.default_memory_pool().release_unused()
        grid.columns = read(tidy=False)
    grid.rows = layout.start + 1 + np.arange(len(grid.columns[0]) + len(uneven))
    if uneven:
        _restore(uneven, dialect, grid)


def _restore(uneven: dict[int, str], dialect: Dialect, grid: Grid) -> None:
    """Put back the rows with too few cells, or with empty cells to spare."""
    width, rows = len(grid.columns), []
    for place, text in uneven.items():
        cells = next(_split([text], dialect), [])
        if any(cell.strip(PADDING) for cell in cells[width:]):
            raise InputError(
                f"Row {grid.rows[place]} has {len(cells)} cells, but the table has {width} "
                "columns. Put quotation marks round any value that contains the separator, "
                "or choose another separator or header row."
            )
        if 1 < len(cells) < len(grid.names or grid.columns):
            grid.short_rows.append(grid.rows[place])
        rows.append(cells[:width] + [""] * (width - len(cells)))
    is_uneven = np.zeros(len(grid.rows), bool)
    is_uneven[list(uneven)] = True
    order = np.argsort(np.argsort(is_uneven, kind="stable"))
    for place, added in enumerate(zip(*rows, strict=True)):
        chunks = [*grid.columns[place].chunks, pa.array(added, pa.string())]
        grid.columns[place] = pa.chunked_array(chunks).take(order)
