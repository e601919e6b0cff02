"""CSV and its relatives, to a grid of text cells."""

import re
from dataclasses import replace
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv as arrow_csv

from ...errors import InputError
from ...limits import limits
from .grid import Grid, blank_rows, check_shape
from .layout import HEAD_ROWS, find_layout
from .options import ReadOptions
from .quotes import refuse_swallowed_rows, unclosed_quote, unwrapped
from .text import Dialect, as_utf8, guess_dialect

_BLOCK_MB = 2
_SEPARATOR_LINE = re.compile(rb'"?sep=([,;\t|])"?[,;\t|]*[\r\n]')


def read_delimited(data: bytes, options: ReadOptions) -> Grid:
    data, encoding = as_utf8(data, options.encoding)
    data = unwrapped(data)
    declared = _SEPARATOR_LINE.match(data)
    dialect = guess_dialect(data, options.separator or (declared[1].decode() if declared else None))
    data = _without_padding(data, dialect)
    head = dict(enumerate(_head(data, dialect, HEAD_ROWS + (options.header_row or 0))))
    options = replace(options, encoding=encoding, separator=dialect.separator)
    grid, start, width = find_layout(head, options)
    table, uneven = _parse(data, dialect, width)
    above = sum(row.number <= start for row in uneven)
    table, uneven = table.slice(start - above), uneven[above:]
    grid.rows = start + 1 + np.arange(len(table) + len(uneven))
    grid.columns = (_with_uneven(table, uneven, grid.rows, dialect) if uneven else table).columns
    named = len(grid.names or grid.columns)
    grid.short_rows = [row.number for row in uneven if 1 < row.actual_columns < named]
    if dialect.quote.encode() in data:
        refuse_swallowed_rows(grid, dialect.separator, data, dialect.quote)
    return grid


def _without_padding(data: bytes, dialect: Dialect) -> bytes:
    """Remove spaces that the parser would take for empty cells, or that hide an opening quote."""
    in_quotes = f"({dialect.quote}[^{dialect.quote}]*{dialect.quote})"
    if dialect.separator == " ":
        data, pattern, kept = data.strip(b" "), rf"{in_quotes}| *([\r\n]) *|( ) +", r"\1\2\3"
    elif dialect.is_padded:
        pattern, kept = rf"{in_quotes}|(\x{ord(dialect.separator):02x}) +", r"\1\2"
    else:
        return data
    return pc.replace_substring_regex(pa.scalar(data, pa.large_binary()), pattern, kept).as_py()


def _head(data: bytes, dialect: Dialect, count: int) -> list[list[str]]:
    """The rows at the top of the file, up to `count`, each with its own number of cells."""
    lines = [line[0] for line in islice(re.finditer(rb"[^\r\n]*(\r\n?|\n)?", data), 4 * count)]
    for line in lines:
        if len(line) > 2**20 and dialect.quote.encode() not in line:  # too long to parse
            check_shape(0, line.count(dialect.separator.encode()) + 1)
    # The last quote closes a cell that goes on below, or else is an empty row.
    table, uneven = _parse(b"".join([*lines, b"\n", dialect.quote.encode()]), dialect, width=1)
    rows = [[cell] for cell in table[0].to_pylist()]
    split = zip(*(column.to_pylist() for column in _split(uneven, dialect, 1)), strict=True)
    for row, cells in zip(uneven, split, strict=True):
        rows.insert(row.number - 1, list(cells[: row.actual_columns]))
    return rows[:count]


def _with_uneven(
    table: pa.Table, uneven: list[arrow_csv.InvalidRow], rows: np.ndarray, dialect: Dialect
) -> pa.Table:
    """The table with its uneven rows back in their places among `rows`."""
    added = _split(uneven, dialect, table.num_columns)
    extra = added.columns[table.num_columns :]
    if extra and not (is_spare := blank_rows(extra)).all():
        row = uneven[is_spare.argmin()]
        raise InputError(
            f"Row {row.number} has {row.actual_columns} cells, but the table has "
            f"{row.expected_columns} columns. Put quotation marks round any value that contains "
            "the separator, or choose another separator or header row."
        )
    is_uneven = np.isin(rows, [row.number for row in uneven])
    order = np.argsort(np.argsort(is_uneven, kind="stable"))
    return pa.concat_tables([table, added.select(table.column_names)]).take(order)


def _split(uneven: list[arrow_csv.InvalidRow], dialect: Dialect, width: int) -> pa.Table:
    """The cells of uneven rows, each padded with empty cells to the longest, or to `width`."""
    width = max([width, *(row.actual_columns for row in uneven)])
    check_shape(len(uneven) - HEAD_ROWS, width)
    lines = (row.text + dialect.separator * (width - row.actual_columns) for row in uneven)
    table, unclosed = _parse("\n".join(lines).encode() + b"\n" * (not uneven), dialect, width)
    if unclosed:
        raise unclosed_quote(uneven[unclosed[0].number - 1].number)
    return table.slice(0, len(uneven))


def _parse(
    data: bytes, dialect: Dialect, width: int
) -> tuple[pa.Table, list[arrow_csv.InvalidRow]]:
    """The rows that have `width` cells, as text, and the uneven rows, still unsplit."""
    uneven: list[arrow_csv.InvalidRow] = []
    batches, rows, max_rows = [], -HEAD_ROWS, limits().rows + HEAD_ROWS

    def set_aside(row: arrow_csv.InvalidRow) -> str:
        uneven.append(row)
        return "skip" if len(uneven) <= max_rows else "error"

    names = [str(index) for index in range(width)]
    try:
        with arrow_csv.open_csv(
            pa.BufferReader(data),
            # Only on one thread does the parser know the number of an uneven row.
            arrow_csv.ReadOptions(
                use_threads=False, block_size=_BLOCK_MB * 2**20, column_names=names
            ),
            arrow_csv.ParseOptions(
                delimiter=dialect.separator,
                quote_char=dialect.quote,
                escape_char=dialect.escape or False,
                newlines_in_values=True,
                ignore_empty_lines=False,
                invalid_row_handler=set_aside,
            ),
            arrow_csv.ConvertOptions(default_column_type=pa.string(), check_utf8=False),
        ) as reader:
            for batch in reader:
                batches.append(batch)
                rows += len(batch)
                # The exact count is checked once titles, empty rows and footnotes have gone.
                check_shape(rows + len(uneven), width)
            return pa.Table.from_batches(batches, reader.schema), uneven
    except pa.ArrowInvalid:
        check_shape(rows + len(uneven), width)
        quote = dialect.quote.encode()
        is_unpaired = data.removesuffix(b"\n" + quote).count(quote) % 2
        advice = "Look for a quotation mark that is not closed" if is_unpaired else "Shorten it"
        raise InputError(f"The file has a row of more than {_BLOCK_MB} MB. {advice}.") from None
