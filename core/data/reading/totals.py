"""Find rows that sum up other rows. A label proves nothing: Average is also a grade."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from .grid import Grid, flags, joined_bytes
from .numbers import is_number, read_numbers

_SUM_WORDS = (
    "(?:grand |sub[- ]?)?(?:totals?|totale|totaal|sum|suma)|(?:gesamt|zwischen)?(?:summe|ergebnis)"
    "|(?:ins)?gesamt|итого|合计|合計"
)
_MEAN_WORDS = "mean|average|avg|mittelwert"
SUMMARY_WORDS = f"{_SUM_WORDS}|{_MEAN_WORDS}"
_MIN_TERMS = 4
_MAX_COLUMNS = 300  # evidence enough
_SMALL_NUMBER = 5  # up to this, a score equals a sum of others too often to show anything


@np.errstate(all="ignore")
def find_totals(grid: Grid, is_footer: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Masks of the rows that are certainly totals, and of those that may be."""
    certain, possible = np.zeros((2, len(grid.rows)), bool)
    for rows, has_label in _candidates(grid, np.flatnonzero(~is_footer)[-1:]):
        is_data = ~(is_footer | certain | possible)
        is_data[rows] = False
        is_total, may_be_total = _compare(grid, rows, is_data, has_label)
        certain[rows] |= is_total
        possible[rows] |= may_be_total
    return certain, possible & ~certain


def _candidates(grid: Grid, last: np.ndarray) -> Iterator[tuple[np.ndarray, bool]]:
    """Sets of rows that may be totals, and whether they have a label such as Total."""
    has_label, columns = False, list(filter(_may_hold_label, grid.columns))
    for words in (_SUM_WORDS, _MEAN_WORDS) if columns else ():
        label = rf"(?i)(?:^|\s)(?:{words})(?:$|[\s:])"
        cells = pa.chunked_array(chunk for column in columns for chunk in column.chunks)
        labelled = flags(pc.match_substring_regex(cells, label)).reshape(len(columns), -1)
        if len(rows := np.flatnonzero(labelled.any(axis=0))):
            has_label |= last[0] in rows
            yield rows, True
    # The last row may sum up the rest with no label, or with one that is also a category.
    texts = grid.filled_cells(last[0]).values()
    if has_label or (last[0] > 2 and len(texts) > 1 and all(map(is_number, texts))):
        yield last, has_label


def _may_hold_label(column: pa.ChunkedArray) -> bool:
    letters = pa.scalar(joined_bytes(column).translate(None, b"0123456789.,-"), pa.large_string())
    return bool(pc.match_substring_regex(letters, f"(?i){SUMMARY_WORDS}").as_py())


def _compare(grid: Grid, rows: np.ndarray, is_data: np.ndarray, has_label: bool) -> np.ndarray:
    """Which of `rows` are totals, and which may be, of the data above, below or in all."""
    edges, top = np.r_[0, rows, len(is_data)], np.zeros_like(rows)
    starts, ends = np.array([edges[:-2], rows, top]), np.array([rows, edges[2:], top + edges[-1]])

    def block_sums(values: np.ndarray) -> np.ndarray:
        running = np.r_[0, np.cumsum(values * is_data)]
        return running[ends] - running[starts]

    differs, is_large_sum = np.zeros((2, 3, len(rows)), bool)
    is_outlying, is_unusual = np.zeros((2, len(rows)), bool)
    for values in map(_values, grid.columns[:_MAX_COLUMNS]):
        stated, data = values[rows], values[is_data & np.isfinite(values)]
        if not len(data):
            continue
        terms = np.nan_to_num(values)
        sums, counts = block_sums(terms), block_sums(np.isfinite(values))
        is_sum = _rounds_to(sums, stated)
        is_mean = _rounds_to(sums / np.maximum(counts, 1), stated)
        differs |= np.isfinite(stated) & ~((counts > 0) & (is_sum | is_mean))
        if differs.all() and not has_label:
            return np.zeros(2, bool)  # without parsing the other columns
        size = np.where(np.abs(stated) > _SMALL_NUMBER, np.abs(stated), 0) / np.abs(data).max()
        is_large_sum |= is_sum & (size > 2) & (block_sums(terms != 0) >= _MIN_TERMS)
        is_outlying |= size > 2
        is_unusual |= (size > 1.25) | ((stated % 1 > 0) & ~np.isin(stated, data))
    # Among the rows of an ordinary category, a few agree by luck.
    suspect = ~differs.all(axis=0) | is_outlying
    suspect &= suspect.mean() > 0.5 and is_unusual[suspect].any()
    return np.array([(is_large_sum & ~differs).any(axis=0), suspect])


def _rounds_to(exact: np.ndarray, stated: np.ndarray) -> np.ndarray:
    """Equal to as many decimals as are stated. But 1 is not taken for a rounded 0.6."""
    slack = np.zeros(np.shape(stated))
    for decimals in range(6, -1, -1):
        most = 0.51 / 10**decimals if decimals else np.minimum(0.51, np.abs(stated) / 50)
        slack = np.where(np.round(stated, decimals) == stated, most, slack)
    return np.abs(exact - stated) <= slack + 1e-6 * np.abs(stated)


def _values(column: pa.ChunkedArray) -> np.ndarray:
    """The column's finite numbers, with NaN for every other cell."""
    if not (numbers := read_numbers(column)):
        return np.full(len(column), np.nan)
    for mark in numbers.ambiguous.keys() - numbers.marks:
        numbers.values[numbers.ambiguous[mark]] *= 1000 if numbers.marks or mark == "," else 1
    return np.where(np.isfinite(numbers.values), numbers.values, np.nan)
