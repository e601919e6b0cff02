"""Rows that sum up other rows. A label only suggests one: Total is also a firm and an operation."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from .grid import Grid, flags, is_text, may_hold, name_rows, quoted, trim
from .numbers import parse_numbers, without_unit

SUMS = (
    "(?:grand |sub[- ]?)?(?:totals?|totale|totaal|sum|suma)|(?:gesamt|zwischen)?(?:summe|ergebnis)"
    "|(?:ins)?gesamt|итого|合计|合計"
)
MEANS = "mean|average|avg|mittelwert"
_TRIAL_ROWS = 100


def drop_subtotals(grid: Grid) -> None:
    """Drop the rows, anywhere, that are labelled as totals and whose numbers bear that out."""
    for words in (SUMS, MEANS):
        texts = {
            p: cells for p, cells in enumerate(grid.columns) if may_hold(cells, f"(?i){words}")
        }
        pattern = rf"(?i)(?:^|\s)(?:{words})(?:$|[\s:])"
        labelled = {
            p: flags(pc.match_substring_regex(cells, pattern)) for p, cells in texts.items()
        }
        if not any(found.any() for found in labelled.values()):
            continue
        is_data = ~np.any(list(labelled.values()), axis=0)
        dropped = np.zeros(len(is_data), bool)
        for place, found in labelled.items():
            rows = np.flatnonzero(found)
            if _starts_well(grid, rows, is_data, by_mean=words == MEANS):
                agrees, telling = _sums_up(grid, rows, is_data, by_mean=words == MEANS)
                if telling.mean() >= 0.5:
                    labels = trim(texts[place].take(rows))
                    dropped[rows] |= flags(pc.is_in(labels, pc.unique(labels.filter(agrees))))
                    example = quoted(labels.filter(agrees)[0].as_py())
        if dropped.any():
            grid.notes.append(
                f"Skipped {name_rows(grid.rows[dropped])}, summing up other rows: {example}."
            )
            grid.keep(~dropped)


def is_total(grid: Grid, row: int) -> bool:
    """Whether a row labelled as a total or a mean is one, or was before the data was edited."""
    signs = []
    for values in _number_columns(grid, row + 1):
        above, last = values[:-1][np.isfinite(values[:-1])], values[-1]
        if len(above) and np.isfinite(last):
            if last > above.max() and _rounds_to(above.sum(), last):
                return True
            agrees = _rounds_to(np.array([above.sum(), above.mean()]), last).any()
            signs.append(agrees or last > above.max())
    return bool(sum(signs) > len(signs) / 2)


def is_surely_total(grid: Grid, row: int, places: list[int], may_be_mean: bool) -> bool:
    """Whether these cells leave no doubt, whatever the label: each is its column's sum or mean."""
    telling = False
    for place in places:
        values = _values(grid.columns[place][: row + 1])
        above, last = values[:-1][np.isfinite(values[:-1])], values[-1]
        if len(above) < 3:
            return False
        if _rounds_to(above.sum(), last):
            telling |= (above > 0).sum() > 2 and last > above.max()
        elif may_be_mean and _rounds_to(above.mean(), last):
            telling |= last not in above and not last.is_integer() and len(places) > 1
        else:
            return False
    return bool(telling)


def _starts_well(grid: Grid, rows: np.ndarray, is_data: np.ndarray, by_mean: bool) -> bool:
    """A trial on the first rows, so that a common label such as Average costs little."""
    if len(rows) <= _TRIAL_ROWS:
        return len(rows) > by_mean  # one Average may lie near the mean by luck
    _, telling = _sums_up(grid, rows[:_TRIAL_ROWS], is_data[: rows[_TRIAL_ROWS]], by_mean)
    return bool(telling.mean() >= 0.25)


def _sums_up(
    grid: Grid, rows: np.ndarray, is_data: np.ndarray, by_mean: bool
) -> tuple[np.ndarray, np.ndarray]:
    """Which rows agree with the data before, after or all round them; and which not trivially."""
    edges = np.r_[0, rows, len(is_data)]
    starts = np.array([edges[:-2], rows, np.zeros_like(rows)])
    ends = np.array([rows, edges[2:], np.full_like(rows, len(is_data))])
    filled, matches = np.zeros(len(rows)), np.zeros(starts.shape)
    several, beyond = np.zeros((2, *starts.shape), bool)

    def in_blocks(values: np.ndarray) -> np.ndarray:
        running = np.r_[0, np.cumsum(values)]
        return running[ends] - running[starts]

    for values in _number_columns(grid, len(is_data)):
        used, stated = is_data & np.isfinite(values), values[rows]
        data = np.where(used, values, 0)
        sums, counts = in_blocks(data), in_blocks(used)
        is_sum = (counts > 0) & _rounds_to(sums, stated)
        is_mean = (counts > 0) & _rounds_to(sums / np.maximum(counts, 1), stated)
        filled += np.isfinite(stated)
        matches += is_mean if by_mean else is_sum | is_mean
        if by_mean:
            several |= is_mean & (counts > 1) & ~np.isin(stated, (0, 1))
        else:
            several |= is_sum & (in_blocks(data != 0) > 1)
            beyond |= is_sum & (stated > data.max())
    agrees = (matches > filled / 2) | beyond
    return agrees.any(axis=0), (agrees & several).any(axis=0)


def _rounds_to(exact: np.ndarray, stated: np.ndarray) -> np.ndarray:
    """Equal to as many decimals as are stated. But 1 is not taken for a rounded 0.6."""
    slack = np.zeros(np.shape(stated))
    for decimals in range(6, -1, -1):
        most = 0.51 / 10**decimals if decimals else np.minimum(0.51, np.abs(stated) / 50)
        slack = np.where(np.round(stated, decimals) == stated, most, slack)
    return np.abs(exact - stated) <= slack + 1e-6 * np.abs(stated)


def _number_columns(grid: Grid, end: int) -> Iterator[np.ndarray]:
    columns = (_values(column[:end]) for column in grid.columns)
    return (values for values in columns if np.isfinite(values).any())


def _values(column: pa.ChunkedArray) -> np.ndarray:
    if not is_text(column):
        values = column.to_numpy().astype(float)
    elif numbers := parse_numbers(without_unit(column.combine_chunks())[0], None):
        values = numbers.values
        for mark in numbers.doubtful.keys() - numbers.marks:
            values[numbers.doubtful[mark]] *= 1000
    else:
        return np.full(len(column), np.nan)
    return np.where(np.isfinite(values), values, np.nan)
