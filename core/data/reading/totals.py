"""Find rows that sum up other rows. A label proves nothing: Average is also a grade."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from .grid import Grid, flags, is_text, joined_bytes
from .numbers import is_number, parse_numbers, without_unit

SUMMARY_WORDS = (
    "(?:grand |sub[- ]?)?(?:totals?|totale|totaal|sum|suma)|(?:gesamt|zwischen)?(?:summe|ergebnis)"
    "|(?:ins)?gesamt|итого|合计|合計|mean|average|avg|mittelwert"
)
_LABEL = rf"(?i)(?:^|\s)(?:{SUMMARY_WORDS})(?:$|[\s:])"
_MIN_TERMS = 4
_FEW_ROWS = 10
_SMALL_NUMBER = 5  # up to this, a score equals a sum of others too often to show anything


class _Evidence(NamedTuple):
    """For each candidate row, what its numbers show."""

    agrees: np.ndarray  # each is the sum or mean of the same rows
    is_large_sum: np.ndarray  # it agrees, and one is an outlying sum of several terms
    is_outlying: np.ndarray  # one is over twice the largest of its column
    is_unusual: np.ndarray  # one is well above the rest of its column, or a fraction new to it


@np.errstate(over="ignore", invalid="ignore")
def find_totals(grid: Grid, is_footer: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Masks of the rows that are certainly totals, and of those that may be."""
    certain, possible = np.zeros((2, len(grid.rows)), bool)
    last, has_label = np.flatnonzero(~is_footer)[-1:], np.zeros_like(certain)
    for column in filter(_may_hold_label, grid.columns):
        labelled = flags(pc.match_substring_regex(column, _LABEL))
        if len(rows := np.flatnonzero(labelled)):
            found = _compare(grid.columns, rows, ~labelled & ~is_footer)
            certain[rows] |= found.is_large_sum
            # Among the rows of an ordinary category, a few agree by luck.
            suspect = found.agrees | found.is_outlying
            possible[rows] |= suspect & (suspect.mean() > 0.5 and found.is_unusual[suspect].any())
            has_label |= labelled
    # The last row may sum up the rest with no label, or with one that is also a category.
    cells, rest = grid.filled_cells(last[0]), ~(is_footer | certain | possible)
    rest[last] = False
    is_bare = last[0] > 2 and len(cells) > 1 and all(map(is_number, cells.values()))
    # One column rules out most rows, and spares the parsing of the others.
    if has_label[last] or (is_bare and _compare([grid.columns[min(cells)]], last, rest).agrees):
        found = _compare(grid.columns, last, rest)
        certain[last] |= found.is_large_sum
        possible[last] |= found.is_outlying & (found.agrees | has_label[last])
        possible[last] |= found.agrees & found.is_unusual & (last >= _FEW_ROWS)
    return certain, possible & ~certain


def _may_hold_label(column: pa.ChunkedArray) -> bool:
    letters = pa.scalar(joined_bytes(column).translate(None, b"0123456789.,-"), pa.large_string())
    return bool(pc.match_substring_regex(letters, f"(?i){SUMMARY_WORDS}").as_py())


def _compare(columns: list[pa.ChunkedArray], rows: np.ndarray, is_data: np.ndarray) -> _Evidence:
    """Compare each of `rows` with the data just above it, just below it, and in the whole table."""
    edges, top = np.r_[0, rows, len(is_data)], np.zeros_like(rows)
    starts, ends = np.array([edges[:-2], rows, top]), np.array([rows, edges[2:], top + edges[-1]])

    def block_sums(values: np.ndarray) -> np.ndarray:
        running = np.r_[0, np.cumsum(values * is_data)]
        return running[ends] - running[starts]

    differs, is_large_sum = np.zeros((2, 3, len(rows)), bool)
    has_number, is_outlying, is_unusual = np.zeros((3, len(rows)), bool)
    for values in map(_values, columns):
        stated, data = values[rows], values[is_data & np.isfinite(values)]
        if not len(data):
            continue
        filled, terms = np.isfinite(stated), np.nan_to_num(values)
        sums, counts = block_sums(terms), block_sums(np.isfinite(values))
        is_sum = _rounds_to(sums, stated)
        is_mean = _rounds_to(sums / np.maximum(counts, 1), stated)
        size = np.where(np.abs(stated) > _SMALL_NUMBER, np.abs(stated), 0)
        outlying = size > 2 * np.abs(data).max()
        differs |= filled & ~((counts > 0) & (is_sum | is_mean))
        is_large_sum |= is_sum & outlying & (block_sums(terms != 0) >= _MIN_TERMS)
        has_number |= filled
        is_outlying |= outlying
        is_unusual |= size > 1.25 * np.abs(data).max()
        is_unusual |= (stated % 1 > 0) & ~np.isin(stated, data)
    agrees = has_number & ~differs
    return _Evidence(agrees.max(0), (agrees & is_large_sum).max(0), is_outlying, is_unusual)


def _rounds_to(exact: np.ndarray, stated: np.ndarray) -> np.ndarray:
    """Equal to as many decimals as are stated. But 1 is not taken for a rounded 0.6."""
    slack = np.zeros(np.shape(stated))
    for decimals in range(6, -1, -1):
        most = 0.51 / 10**decimals if decimals else np.minimum(0.51, np.abs(stated) / 50)
        slack = np.where(np.round(stated, decimals) == stated, most, slack)
    return np.abs(exact - stated) <= slack + 1e-6 * np.abs(stated)


def _values(column: pa.ChunkedArray) -> np.ndarray:
    """The column's finite numbers, with NaN for every other cell."""
    if pa.types.is_floating(column.type) or pa.types.is_integer(column.type):
        values = column.to_numpy().astype(float)
    elif is_text(column) and (numbers := parse_numbers(without_unit(column.combine_chunks())[0])):
        values = numbers.values
        for mark in numbers.ambiguous.keys() - numbers.marks:
            values[numbers.ambiguous[mark]] *= 1000 if numbers.marks or mark == "," else 1
    else:
        return np.full(len(column), np.nan)
    return np.where(np.isfinite(values), values, np.nan)
