"""Quotation marks that the parser would obey, and lose rows or columns by."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...errors import InputError
from .grid import PADDING, Grid, flags, joined_bytes
from .numbers import is_number

_SAMPLE_BYTES = 16_000
_SAMPLE_ROWS = 1000
_WHOLE_LINE = re.compile(rb'"(?:[^"]|"")*"')


def unwrapped(data: bytes) -> bytes:
    """A spreadsheet that opened a CSV as one column saves each whole line in quotes."""
    lines = [line for line in data[:_SAMPLE_BYTES].splitlines()[:-1] if line]
    if len(lines) < 2 or not all(map(_WHOLE_LINE.fullmatch, lines)):
        return data
    if not any(all(separator in line for line in lines) for separator in b",;\t|"):
        return data
    whole = pa.scalar(data, pa.large_binary())
    bare = pc.replace_substring_regex(whole, r'"((?:[^"\r\n]|"")*)"', r"\1")
    return bare.as_py().replace(b'""', b'"')


def refuse_swallowed_rows(grid: Grid, separator: str, data: bytes, quote: str) -> None:
    """A stray quote runs on to the next one, or to the end, and makes one cell of many rows."""
    known: list[set[str]] = []
    for position, column in enumerate(grid.columns):
        if b"\n" not in (text := joined_bytes(column)) and b"\r" not in text:
            continue
        suspects = np.flatnonzero(flags(pc.match_substring_regex(column, r"[\r\n]")))
        suspects = suspects[flags(pc.match_substring(column.take(suspects), separator))]
        is_unpaired = data.count(quote.encode()) % 2
        known = known or [set(cells[:_SAMPLE_ROWS].to_pylist()) for cells in grid.columns]
        for row, cell in zip(suspects, column.take(suspects).to_pylist(), strict=True):
            if is_unpaired or _holds_rows(cell, position, separator, known):
                raise unclosed_quote(grid.rows[row])


def unclosed_quote(row: int) -> InputError:
    return InputError(
        f"A quotation mark in row {row} is not closed on its line, and takes in the rows below. "
        "Close it or remove it, and try again."
    )


def _holds_rows(cell: str, position: int, separator: str, known: list[set[str]]) -> bool:
    """Whether the cell's lines, put back in their place, are full rows of likely values."""
    width = len(known)
    text = separator * position + cell + separator * (width - 1 - position)
    lines = [line.split(separator) for line in text.splitlines() if line]
    rows = [line for line in lines if len(line) == width]
    if len(rows) <= len(lines) / 2:
        return False
    likely = [
        is_number(piece.strip(PADDING)) or piece in known[column]
        for row in rows
        for column, piece in enumerate(row)
        if piece and column != position
    ]
    return bool(likely) and sum(likely) >= len(likely) / (2 if len(rows) < 4 else 4)
