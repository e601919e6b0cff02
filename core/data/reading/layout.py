"""Where the table starts: any titles, then the header, then the data."""

import re
from collections import Counter
from dataclasses import dataclass
from statistics import median_high

import numpy as np
import pyarrow as pa

from ...errors import InputError
from .grid import EMPTY_FILE, PADDING, quoted, row_text
from .missing import looks_missing
from .numbers import is_number, parse_every_cell
from .options import NO_HEADER, Question, SkippedRow

HEAD_ROWS = 120
ABOVE_TABLE = "above the table"
NO_ROWS = "The file has no rows of data. Put the column names in one row, and the data below them."
_DATE = re.compile(
    r"(\d\d? )?(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.? (\d\d?, )?\d{4}"
    r"|\d{1,4}[-/.]\d\d?[-/.]\d{2,4}( [\d:]+)?",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Layout:
    names: list[str] | None
    header_row: int
    start: int  # the first row under the header, counted from 0
    width: int
    notes: list[str]
    skipped: list[SkippedRow]  # the rows above the table


def rows_to_look_at(header_row: int | None) -> int:
    return HEAD_ROWS + (header_row or 0)


class Head:
    """The first rows of a file. Their later half stands for the data."""

    def __init__(self, rows: list[list[str]]) -> None:
        self.rows = [[cell.strip(PADDING) for cell in row] for row in rows]
        # For each row that has any: column -> text, for the cells that are filled.
        self.cells = {
            index: filled
            for index, row in enumerate(self.rows)
            if (filled := {position: cell for position, cell in enumerate(row) if cell})
        }
        if not self.cells:
            raise InputError(EMPTY_FILE)
        body = list(self.cells.values())[len(self.cells) // 2 :]
        self.usual_filled = median_high(len(cells) for cells in body)
        self.usual_length = median_high(len(self.rows[i]) for i in list(self.cells)[-len(body) :])
        votes: Counter[int] = Counter()
        for cells in body:
            for position, cell in cells.items():
                if not looks_missing(cell):
                    votes[position] += 1 if is_number(cell) else -1
        # The positions of the columns that hold mostly numbers.
        self.numeric = {position for position, vote in votes.items() if vote >= 0}
        # A header that is repeated further down counts once.
        distinct = {tuple(cells.items()) for cells in self.cells.values()}
        self.seen = Counter(item for row in distinct for item in row)

    def numbers(self, index: int) -> list[str]:
        return [cell for cell in self.cells[index].values() if is_number(cell)]

    def words_over_numbers(self, index: int) -> int:
        return sum(
            position in self.numeric and not is_number(cell) and not looks_missing(cell)
            for position, cell in self.cells[index].items()
        )

    def recurring(self, index: int) -> int:
        """How many of the row's cells are labels that their column uses again."""
        cells = self.cells[index].items()
        return sum(item[0] not in self.numeric and self.seen[item] > 1 for item in cells)

    def is_data(self, index: int) -> bool:
        return bool(self.numbers(index)) and not self.words_over_numbers(index)

    def has_only_names(self, index: int) -> bool:
        is_lone = len(self.cells[index]) < min(2, self.usual_length)
        if is_lone or self.numbers(index) or self.recurring(index):
            return False
        if self.numeric:
            return self.words_over_numbers(index) > len(self.numeric) / 2
        return index - 1 not in self.cells

    def is_wide(self, index: int) -> bool:
        return len(self.cells[index]) + self.has_unnamed_index(index) > self.usual_filled / 2

    def has_unnamed_index(self, index: int) -> bool:
        """Whether only the first cell is empty, as in a header that pandas wrote."""
        return not self.rows[index][0] and all(self.rows[index][1:])


def find_layout(rows: list[list[str]], header_row: int | None, separator: str = "") -> Layout:
    head = Head(rows)
    if header_row is None:
        top = _top_row(head)
        has_header = _is_header(head, top)
    elif header_row == NO_HEADER:
        top, has_header = next(filter(head.is_wide, head.cells)), False
    elif header_row - 1 in head.cells:
        top, has_header = header_row - 1, True
    else:
        raise InputError(f"Row {header_row} is empty. Choose the row that has the column names.")
    if not has_header:  # a sparse first row of data is no title
        while top - 1 in head.cells and len(head.rows[top - 1]) == head.usual_length:
            top -= 1
        top = next(i for i in head.cells if i == top or head.is_data(i) or head.recurring(i))

    above = [index for index in head.cells if index < top]
    skipped = [SkippedRow(i + 1, row_text(head.cells[i]), ABOVE_TABLE) for i in above]
    if not has_header:
        notes = ["The file has no header, so its columns are numbered."]
        return Layout(None, NO_HEADER, top, head.usual_length, notes, skipped)

    below = [index for index in head.cells if index > top]
    if not below:
        raise InputError(NO_ROWS)
    names = _names(head, top, below, separator)
    # Every row may end in a separator, or the header alone.
    while len(names) > head.usual_length and not names[-1]:
        names.pop()
    has_extra_cells = any(max(head.cells[index]) >= len(names) for index in below)
    width = len(names) if has_extra_cells else max(len(names), head.usual_length)
    return Layout(names, top + 1, top + 1, width, [], skipped)


def _top_row(head: Head) -> int:
    """The first wide row, unless a later one has names only, and every row above it is a title."""
    top = next(filter(head.is_wide, head.cells))
    for index in filter(head.has_only_names, head.cells):
        if index == top - 1 and head.is_data(top):
            return index  # a header with many blank names
        if index <= top or head.cells[index] == head.cells[top]:
            continue
        above = [row for row in head.cells if row < index]
        if all(_is_title(head, row, index) for row in above):
            top = index
        elif index - 1 not in head.cells and len(above) < min(10, len(head.cells) / 2):
            raise _header_question(head, top, index)
    return top


def _is_title(head: Head, index: int, header: int) -> bool:
    """Whether a row above a possible header can be neither the header itself nor data."""
    cells, row = head.cells[index].values(), head.rows[index]
    names = len(set(cells)) + head.has_unnamed_index(index)
    if names < len(set(head.cells[header].values())) or re.match("#+ |##", row[0]):
        return True
    if len(cells) > head.usual_length:
        return len(head.cells[header]) == head.usual_length  # a title with commas in it
    is_dated = any(is_number(cell) or _DATE.fullmatch(cell) for cell in cells)
    is_apart = index + 1 not in head.cells and bool(head.numeric)
    return (is_dated or is_apart) and [i for i in head.cells if i < header] == [index]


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
    if head.recurring(index) or not in_order or len(numbers) < 2:
        return False
    if len(numbers) > 2 and numbers == [str(count) for count in range(len(numbers))]:
        return True  # as pandas names columns that have no name
    if not any(
        count > 1 and column not in head.numeric for (column, _), count in head.seen.items()
    ):
        return False
    if all(re.fullmatch(r"(19|20)\d\d", number) for number in numbers):
        return True
    raise _header_question(head, index)


def _names(head: Head, top: int, below: list[int], separator: str) -> list[str]:
    names = list(head.rows[top])
    names[0] = names[0].removeprefix("# ")  # as numpy.savetxt writes a header
    if names[0] == "#" and len(names) == head.usual_length + 1:
        del names[0]
    if len(names) == head.usual_length - 1 and any(len(names) in head.cells[i] for i in below):
        # R's write.table gives the row names no heading.
        first_cells = [head.rows[index][0] for index in below]
        # Between commas, an extra number is more likely the half of 1,5.
        counted = separator != "," and first_cells == [
            str(count + 1) for count in range(len(below))
        ]
        named = 0 not in head.numeric and len(set(first_cells)) == len(below)
        if (counted or named) and all(len(head.rows[i]) == head.usual_length for i in below):
            names.insert(0, "")
    # A name merged over two rows is stored in the upper one.
    if len(upper := head.cells.get(top - 1, {})) > 1:
        names = [name or upper.get(position, "") for position, name in enumerate(names)]
    return names
