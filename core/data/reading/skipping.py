"""Skip the rows under the header that are not data: units, repeated headers, totals, footnotes.

Only what is beyond doubt is skipped unasked. A row that may be data is kept or asked about.
"""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...errors import InputError
from .grid import Grid, as_text, flags, is_text, name_rows, quoted, row_text, trim
from .layout import HEAD_ROWS, Head
from .missing import looks_missing
from .numbers import is_number
from .options import Question
from .totals import SUMMARY_WORDS, find_totals

_MAX_FOOTER_ROWS = 20
_STATISTIC = re.compile(r"(median|count|std|sd|min|max)( \(.*\))?:?", re.I)
_SUMMARY = re.compile(rf"({SUMMARY_WORDS})( \(.*\))?:?|{_STATISTIC.pattern}", re.I)
_FOOTNOTE = re.compile(r"((data )?sources?|notes?|quelle|fuente|fonte|bron) ?:|©|# |```", re.I)
_UNIT = re.compile(
    r"[(\[].*[)\]]|[-:=]+|[%$€£]|°.?|\w{1,4}/\w{1,4}|[kcmµnd]?[gmls][²³23]?|mmHg|h|min|lbs?|USD|EUR"
    r"|(year|yr|month|week|day|hour|minute|second|point|unit)s?",
    re.I,
)


def skip_non_data_rows(grid: Grid) -> None:
    if grid.names and len(grid.names) > 1 and all(map(is_text, grid.columns)):
        _skip_repeated_headers(grid, grid.names)
    if grid.names and len(grid.rows) > 2:
        _skip_header_lines(grid, grid.names)
    if len(grid.rows) < 2:
        return
    is_footnote, is_footer = _find_footer(grid)
    is_total, may_be_total = find_totals(grid, is_footer)
    doubtful = (may_be_total | is_footer) & ~is_footnote & ~is_total
    reasons = {"a footnote": is_footnote, "a total of other rows": is_total}
    if doubtful.any() and _confirmed(grid, doubtful, "a total, a note or a second table"):
        reasons["a summary or note, as you chose"] = doubtful
    grid.skip(reasons)


def _confirmed(grid: Grid, doubtful: np.ndarray, kind: str, advice: str = "") -> bool:
    """Whether the user chose to skip rows that may be data. Asks if they have not said."""
    if grid.options.skip_doubtful_rows is None:
        rows = np.flatnonzero(doubtful)
        text, them = row_text(grid.filled_cells(rows[0])), "it" if len(rows) == 1 else "them"
        raise Question(
            f"{name_rows(grid.rows[rows]).capitalize()} may be {kind}, and not data: "
            f"{quoted(text)}. Skip {them} or keep {them}?{advice}",
            "skip_doubtful_rows",
            {True: f"Skip {them}", False: f"Keep {them} as data"},
        )
    return grid.options.skip_doubtful_rows


def _skip_repeated_headers(grid: Grid, names: list[str]) -> None:
    """Files that were joined end to end keep their headers."""
    only_names, in_order = np.ones((2, len(grid.rows)), bool)
    for name, column in zip(names, map(trim, grid.columns), strict=False):
        only_names &= flags(pc.is_in(column, pa.array(names, column.type)))
        if not only_names.any():
            return
        in_order &= flags(pc.equal(column, name))
    for row in np.flatnonzero(only_names & ~in_order)[:20]:
        if set(grid.filled_cells(row).values()) == set(filter(None, names)):
            raise InputError(
                f"A second table starts in row {grid.rows[row]}, with its columns in another "
                "order. Put them in the same order."
            )
    grid.skip({"the header again": in_order})


def _skip_header_lines(grid: Grid, names: list[str]) -> None:
    """Units or descriptions under the column names."""
    columns = [as_text(column[:HEAD_ROWS]).to_pylist() for column in grid.columns]
    head = Head(dict(enumerate(zip(*columns, strict=True))))
    index = np.arange(len(grid.rows))
    for row in (0, 1):
        # Qualtrics writes the questions, and then their identifiers.
        if all(cell.startswith('{"ImportId":') for cell in head.cells[row].values()):
            grid.skip({"part of a Qualtrics header": index <= row})
            return
    cells = head.cells[0]
    over_numbers = len(head.numeric & cells.keys())
    if head.numbers(0) or head.recurring(0) or not over_numbers:
        return
    advice = " If it names the columns, make it the header row."
    if all(map(_UNIT.fullmatch, cells.values())) or (
        head.words_over_numbers(0) > over_numbers / 2
        and _confirmed(grid, index == 0, "units or descriptions", advice)
    ):
        grid.names = [name or cells.get(i, "") for i, name in enumerate(names)]
        grid.skip({"units or descriptions": index == 0})


def _is_new_word(grid: Grid, row: int, column: int, cell: str) -> bool:
    """Whether the cell is a word that its column does not use above this row."""
    is_word = not (is_number(cell) or looks_missing(cell))
    return is_word and pc.index(trim(as_text(grid.columns[column][:row])), cell).as_py() < 0


def _starts_other_matter(grid: Grid, row: int) -> bool:
    """Whether a row below an empty one begins a few narrow rows of notes, or a second table."""
    first, cells = grid.filled_cells(0), grid.filled_cells(row)
    rest = range(row, len(grid.rows))
    if len(rest) <= _MAX_FOOTER_ROWS and all(len(grid.filled_cells(r)) < len(first) for r in rest):
        return _is_new_word(grid, row, *next(iter(cells.items())))
    if len(cells) == 1 and len(rest) > 1:  # a title
        cells = grid.filled_cells(row + 1)
    over_numbers = len(cells) > 1 and any(is_number(first.get(column, "")) for column in cells)
    return over_numbers and all(_is_new_word(grid, row, *item) for item in cells.items())


def _find_footer(grid: Grid) -> tuple[np.ndarray, np.ndarray]:
    """Masks of the last rows: those that are certainly footnotes, and all that may not be data."""
    count, first = len(grid.rows), grid.filled_cells(0)
    is_footnote, is_footer = np.zeros((2, count), bool)
    statistics: dict[int, str] = {}
    for row in range(count - 1, 0, -1)[:_MAX_FOOTER_ROWS]:
        cells = grid.filled_cells(row)
        column, text = next(iter(cells.items()))
        if _FOOTNOTE.match(text) and not _FOOTNOTE.match(first.get(column, "")):
            # A footnote's commas split it into cells, but so would data.
            is_footer[row], is_footnote[row] = True, len(cells) == 1 < len(first)
        elif _SUMMARY.fullmatch(text) and _is_new_word(grid, row, column, text):
            statistics[row] = text
        else:
            break
    if len(statistics) > 1 and any(map(_STATISTIC.fullmatch, statistics.values())):
        is_footer[list(statistics)] = True  # alone, Max is a name
    numbers = np.r_[grid.rows, np.array([row.number for row in grid.skipped], int)]
    after_empty = np.flatnonzero(~np.isin(grid.rows - 1, numbers))
    if len(after_empty) <= count / 2 + 1:  # otherwise the file is double-spaced
        starts = after_empty[after_empty > 0][-_MAX_FOOTER_ROWS:]
        is_footer[next((row for row in starts if _starts_other_matter(grid, row)), count) :] = True
    return is_footnote, is_footer
