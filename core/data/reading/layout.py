"""Where the table starts: any titles, then the header, then the data."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import zip_longest
from statistics import median_high

import numpy as np
import pyarrow as pa

from ...errors import InputError
from .grid import PADDING, Grid, quoted, row_text
from .labels import looks_missing
from .numbers import is_number, parse_every_cell
from .options import NO_HEADER, Question, ReadOptions, SkippedRow

HEAD_ROWS = 120
ABOVE_TABLE = "above the table"
NO_ROWS = "The file has no rows of data. Put the column names in one row, and the data below them."
_EMPTY_FILE = "The file is empty. Choose one with a row of column names and rows of data."
_MONTH_YEAR = re.compile(r"(?i)\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec).{,11} \d{4}$")
_YEAR = re.compile(r"(19|20)\d\d")


class Head:
    """The first rows of a file. Their later half stands for the data."""

    def __init__(self, rows: Mapping[int, Sequence[str]]) -> None:
        self.rows = {index: [cell.strip(PADDING) for cell in row] for index, row in rows.items()}
        # For each row that has any: column -> text, for the cells that are filled.
        self.cells = {
            index: {position: cell for position, cell in enumerate(row) if cell}
            for index, row in self.rows.items()
            if any(row)
        }
        if not self.cells:
            raise InputError(_EMPTY_FILE)
        body = list(self.cells)[len(self.cells) // 2 :]
        self.usual_filled = median_high(len(self.cells[index]) for index in body)
        self.usual_length = median_high(len(self.rows[index]) for index in body)
        texts = set[str]().union(*self.rows.values())
        # 1 for a number, -1 for a word, and 0 for a missing value.
        self.kind = {text: 0 if looks_missing(text) else 2 * is_number(text) - 1 for text in texts}
        columns = zip_longest(
            *([self.kind[cell] for cell in self.rows[i]] for i in body), fillvalue=0
        )
        # The positions of the columns that hold mostly numbers.
        self.numeric = {i for i, kinds in enumerate(columns) if any(kinds) and sum(kinds) >= 0}
        # A header that is repeated further down counts once.
        distinct = zip_longest(*set(map(tuple, self.rows.values())))
        self.seen = [Counter(column) for column in distinct]

    def numbers(self, index: int) -> list[str]:
        return [cell for cell in self.rows[index] if self.kind[cell] > 0]

    def words_over_numbers(self, index: int) -> int:
        return sum(i in self.numeric and self.kind[c] < 0 for i, c in self.cells[index].items())

    def recurring(self, index: int) -> int:
        """How many of the row's cells are labels that their column uses again."""
        cells = self.cells[index].items()
        return sum(i not in self.numeric and self.seen[i][cell] > 1 for i, cell in cells)

    def is_data(self, index: int) -> bool:
        return bool(self.numbers(index)) and not self.words_over_numbers(index)

    def has_only_names(self, index: int) -> bool:
        is_lone = len(self.cells[index]) < min(2, self.usual_length)
        if is_lone or self.numbers(index) or self.recurring(index):
            return False
        if self.numeric:
            return self.words_over_numbers(index) > len(self.numeric) / 2
        return index - 1 not in self.cells

    def filled(self, index: int) -> int:
        """How many cells are filled. The empty first cell of a header from pandas counts."""
        row = self.rows[index]
        return len(row) if all(row[1:]) else len(self.cells[index])


def find_layout(rows: Mapping[int, Sequence[str]], options: ReadOptions) -> tuple[Grid, int, int]:
    """A grid with names but no cells yet; its first row, counted from 0; and its width."""
    head, header_row = Head(rows), options.header_row
    top = next(index for index in head.cells if head.filled(index) > head.usual_filled / 2)
    if header_row is None:
        top = _top_row(head, top)
        header_row = top + 1 if _is_header(head, top) else NO_HEADER
        if header_row and top - 1 in head.cells and not _is_title(head, top - 1, top):
            raise _header_question(head, top - 1, top)
    elif header_row != NO_HEADER and (top := header_row - 1) not in head.cells:
        raise InputError(f"Row {header_row} is empty. Choose the row that has the column names.")
    grid, width = Grid(replace(options, header_row=header_row)), head.usual_length
    if header_row == NO_HEADER:
        grid.notes.append("The file has no header, so its columns are numbered.")
        # A sparse first row of data is no title.
        while top - 1 in head.cells and len(head.rows[top - 1]) == width:
            top -= 1
        top = next(i for i in head.cells if i == top or head.is_data(i) or head.recurring(i))
    elif below := [index for index in head.cells if index > top]:
        grid.names = _names(head, top, below, options.separator)
        has_extra_cells = any(max(head.cells[index]) >= len(grid.names) for index in below)
        width = len(grid.names) if has_extra_cells else max(len(grid.names), width)
    else:
        raise InputError(NO_ROWS)
    above = (index for index in head.cells if index < top)
    grid.skipped = [SkippedRow(i + 1, row_text(head.cells[i]), ABOVE_TABLE) for i in above]
    return grid, header_row or top, width


def _top_row(head: Head, top: int) -> int:
    """The first wide row, unless a later one has names only, and every row above it is a title."""
    for index in filter(head.has_only_names, head.cells):
        if index == top - 1 and head.is_data(top):
            return index  # a header with many blank names
        if index <= top or head.cells[index] == head.cells[top]:
            continue
        above = [row for row in head.cells if row < index]
        is_apart = index - 1 not in head.cells and len(above) < min(10, len(head.cells) / 2)
        # Right above the names, a wide row may be a header with a number, a blank or a repeat.
        names = head.cells[top].values()
        is_flawed = head.numbers(top) or len(set(names)) < len(names)
        is_rival = above[-1] == top and (is_flawed or head.filled(top) < head.filled(index))
        if all(_is_title(head, row, index) for row in above):
            top = index
        elif is_apart or is_rival:
            raise _header_question(head, top, index)
    return top


def _is_title(head: Head, index: int, header: int) -> bool:
    """Whether a row above a possible header can be neither the header itself nor data."""
    row, filled, names = head.rows[index], head.filled(index), len(head.cells[header])
    if re.match("#+ |##", row[0]) or filled == 1 < names:
        return True
    if len(head.cells[index]) > head.usual_length:
        # A title with commas in it. Two rows of one length are a table.
        return names == head.usual_length and len(row) != len(head.rows.get(index - 1, ()))
    if filled < names and (len(row) < head.usual_length or header - 1 not in head.cells):
        return True
    return index == min(head.cells) and any(map(_MONTH_YEAR.search, row))


def _header_question(head: Head, *rows: int) -> Question:
    """Which of `rows` is the header; or, of a single row, whether it is."""
    choices = {row + 1: f"Row {row + 1}: {quoted(row_text(head.cells[row]))}" for row in rows}
    no_header = {NO_HEADER: "None: there is only data"} if len(rows) == 1 else {}
    return Question("Which row names the columns?", "header_row", choices | no_header)


def _is_header(head: Head, index: int) -> bool:
    numbers, words = head.numbers(index), head.words_over_numbers(index)
    if not numbers:
        return bool(words) or head.recurring(index) < len(head.cells[index]) / 2
    # Years, wavelengths or question numbers can be names, when they stand in order.
    steps = np.diff(parse_every_cell(pa.array(numbers)).values)
    in_order = (steps > 0).all() or (len(numbers) > 4 and (steps < 0).all())
    if words > (0 if in_order else len(numbers)):
        return True
    if head.recurring(index) or not in_order:
        return False
    if len(numbers) > 2 and numbers == [str(count) for count in range(len(numbers))]:
        return True  # as pandas names columns that have no name
    has_labels = any(map(head.recurring, head.cells))
    if all(map(_YEAR.fullmatch, numbers)) or (len(numbers) > 1 and has_labels):
        raise _header_question(head, index)
    return False


def _names(head: Head, top: int, below: list[int], separator: str | None) -> list[str]:
    names = list(head.rows[top])
    names[0] = names[0].removeprefix("# ")  # as numpy.savetxt writes a header
    if names[0] == "#" and len(names) == head.usual_length + 1:
        del names[0]
    if len(names) == head.usual_length - 1 and any(len(names) in head.cells[i] for i in below):
        # R's write.table gives the row names no heading.
        first_cells = [head.rows[index][0] for index in below]
        # Between commas, an extra number is more likely the half of 1,5.
        counted = separator != "," and first_cells == [str(n + 1) for n in range(len(below))]
        named = 0 not in head.numeric and len(set(first_cells)) == len(below)
        if (counted or named) and all(len(head.rows[i]) == head.usual_length for i in below):
            names.insert(0, "")
    # A name merged over two rows is stored in the upper one.
    if len(upper := head.cells.get(top - 1, {})) > 1:
        names = [name or upper.get(position, "") for position, name in enumerate(names)]
    while len(names) > head.usual_length and not names[-1]:  # the header ends in a separator
        names.pop()
    return names
