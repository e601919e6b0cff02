"""What stands under the data: totals, footnotes and small tables of summaries."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...errors import InputError
from .grid import MOST_FOOTER_ROWS, PADDING, Grid, is_text, name_rows, quoted, trim
from .missing import looks_missing
from .numbers import is_number
from .totals import MEANS, SUMS, is_surely_total, is_total

_TOTAL = re.compile(rf"({SUMS}|{MEANS})( \(.*\))?:?", re.IGNORECASE)
_STATISTIC = re.compile(r"(median|count|std|sd|min|max)( \(.*\))?:?", re.IGNORECASE)
_ALSO_NAMES = {"Max", "Min", "SD"}
_HEADING = re.compile(r"(summary|statistics|totals|notes|key|legend)( statistics)?:?", re.I)
_FOOTNOTE = re.compile(
    r"((data )?sources?|notes?|quelle|fuente|fonte|bron) ?:|©|\*+ ?[^\W\d]+ ", re.I
)


def drop_footer(grid: Grid) -> None:
    count = len(grid.rows)
    end = bottom = _second_table(grid)
    while end > max(1, bottom - MOST_FOOTER_ROWS) and _is_footer(grid, end - 1):
        end -= 1
    if end < bottom and _is_observation(grid, end, alone=end == bottom - 1):
        end += 1
    if end < count:
        text = quoted(" ".join(_filled(grid, end).values()))
        grid.notes.append(f"Skipped {name_rows(grid.rows[end:])}, below the table: {text}.")
        grid.keep(np.arange(count) < end)


def _filled(grid: Grid, row: int) -> dict[int, str]:
    values = (column[row].as_py() for column in grid.columns)
    texts = (grid.gap if value is None else str(value).strip(PADDING) for value in values)
    return {place: text for place, text in enumerate(texts) if text}


def _is_new(grid: Grid, row: int, place: int, word: str) -> bool:
    """Whether the column does not use the word above this row."""
    column = grid.columns[place]
    return is_text(column) and not pc.any(pc.equal(trim(column[:row]), pa.scalar(word))).as_py()


def _second_table(grid: Grid) -> int:
    """Where a heading or other column names follow an empty row; else the number of rows."""
    count = len(grid.rows)
    after_gaps = np.flatnonzero(np.diff(grid.rows) > 1) + 1
    if len(after_gaps) > count / 2:  # double spacing
        return count
    for start in after_gaps[-MOST_FOOTER_ROWS:].tolist():
        is_small = count - start <= MOST_FOOTER_ROWS
        title = list(_filled(grid, start).values())
        if is_small and len(title) == 1 and _HEADING.fullmatch(title[0]):
            return start
        row = start + (len(title) == 1)
        if row < count - 1 and _is_other_header(grid, row):
            if is_small and len(_filled(grid, row)) < len(_filled(grid, 0)):
                return start
            raise InputError(
                f"A second table seems to start in row {grid.rows[row]}. "
                "Keep one table in the file, with one row of column names."
            )
    return count


def _is_other_header(grid: Grid, row: int) -> bool:
    cells = _filled(grid, row)
    if [cell.casefold() for cell in cells.values()] == [n.casefold() for n in grid.names or ()]:
        return False  # the same table goes on
    return (
        len(set(cells.values())) == len(cells) > 1
        and not any(is_number(cell) or looks_missing(cell) for cell in cells.values())
        and any(is_number(cell) for place, cell in _filled(grid, 0).items() if place in cells)
        and any(map(is_number, _filled(grid, row + 1).values()))
        and all(_is_new(grid, row, place, cell) for place, cell in cells.items())
    )


def _is_footer(grid: Grid, row: int) -> bool:
    """A total, or a line of text, that begins with a word that its column does not use."""
    cells, first = _filled(grid, row), _filled(grid, 0)
    words = {place: text for place, text in cells.items() if not is_number(text)}
    apart = grid.rows[row] > grid.rows[row - 1] + 1
    if not words:
        return len(first) > 1 and is_surely_total(grid, row, list(cells), may_be_mean=apart)
    place, word = next(iter(words.items()))
    among_labels = place in first and not is_number(first[place])
    # A footnote's commas split it into cells.
    if place == min(cells) and not looks_missing(word):
        signs = [apart, not among_labels, len(cells) < len(first)]
        is_marked = _FOOTNOTE.match(word) and not _FOOTNOTE.match(first.get(place, ""))
        if any(signs) if is_marked else all(signs) and " " in word:
            return _is_new(grid, row, place, word)
    if len(words) > 1:
        return False
    numbers = [other for other in cells if other != place]
    if _TOTAL.fullmatch(word) and is_surely_total(grid, row, numbers, may_be_mean=True):
        return True
    # One more name in a column of names is a row whose other cells are empty.
    is_name = word.isalpha() and not apart and among_labels
    is_note = len(cells) == 1 and len(first) > 1 and not is_name
    is_summary = _TOTAL.fullmatch(word) or _STATISTIC.fullmatch(word)
    return bool(is_note or is_summary) and _is_new(grid, row, place, word)


def _is_observation(grid: Grid, row: int, alone: bool) -> bool:
    """Whether the first row of a footer only happens to have the name of a statistic."""
    cells, before = _filled(grid, row), _filled(grid, row - 1)
    if grid.rows[row] > grid.rows[row - 1] + 1:
        return False
    if alone and _ALSO_NAMES & set(cells.values()):
        return True
    place = next((place for place, cell in cells.items() if _TOTAL.fullmatch(cell)), None)
    if place not in before or is_number(before[place]) or not cells.keys() >= before.keys():
        return False
    if is_total(grid, row):
        return False
    grid.notes.append(
        f"Row {grid.rows[row]}, {quoted(cells[place])}, is kept: it is no sum or mean of the rest."
    )
    return True
