"""Columns of bare numbers, which the parser can convert as it goes at twice the speed."""

import re
from collections import Counter
from typing import NamedTuple

import pyarrow as pa

from .missing import looks_missing
from .options import ReadOptions

_WHOLE = re.compile(r"-?[0-9]{1,15}")
_CODE = re.compile(r"0[0-9]{3,}|[0-9]{16,}")  # as a number, it may be the same as another
_BARE = {mark: re.compile(rf"-?[0-9]+([{mark}][0-9]+)?([eE][-+]?[0-9]+)?") for mark in ".,"}
_DOUBTFUL = re.compile(r"-?[1-9][0-9]{0,2}[.,][0-9]{3}")


class Plain(NamedTuple):
    types: dict[int, pa.DataType]  # by the column's position
    decimal: str | None  # the mark that these columns show
    gap: str  # the one way in which they write a missing value


def plain_columns(
    rows: list[list[str]], width: int, options: ReadOptions, likely_gap: str
) -> Plain:
    """What the first rows promise. The parser refuses any later cell that breaks the promise."""
    if (
        options.keep_rows
        or options.missing is not None
        or options.column_missing
        or options.text_columns
    ):
        return Plain({}, None, "")
    columns = [set(cells) for cells in zip(*(r for r in rows if len(r) == width), strict=True)]
    gaps = Counter(cell for cells in columns for cell in cells if looks_missing(cell))
    gap = max(sorted(gaps), key=gaps.__getitem__, default=likely_gap)
    types, decimal = {}, None
    for place, cells in enumerate(columns):
        cells.discard(gap)
        if any(map(_CODE.fullmatch, cells)) and all(map(str.isdecimal, cells)):
            continue
        if cells and all(map(_WHOLE.fullmatch, cells)):
            types[place] = pa.int64()
            continue
        for mark in decimal or options.decimal or ".,":
            shows_mark = any(mark in cell and not _DOUBTFUL.fullmatch(cell) for cell in cells)
            if shows_mark and all(map(_BARE[mark].fullmatch, cells)):
                types[place], decimal = pa.float64(), mark
    return Plain(types, decimal, gap)
