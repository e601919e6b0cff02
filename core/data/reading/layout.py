"""Where the table starts: any titles, then the header, then the data."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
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
        has_numbers = index in self.cells and bool(self.numbers(index))
        return has_numbers and not self.words_over_numbers(index)

    def is_wide(self, index: int) -> bool:
        return len(self.cells[index]) > self.usual_filled / 2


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
        top = next(i for i in head.cells if i == top or head.is_data(i) or head.recurring(i))

    above = [index for index in head.cells if index < top]
    skipped = [SkippedRow(i + 1, row_text(head.rows[i]), ABOVE_TABLE) for i in above]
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
    """The first wide row, unless a later one is clearly the header and all above it a preamble."""
    first = next(filter(head.is_wide, head.cells))
    plain = next((i for i in head.cells if not re.match("#+ |##", head.rows[i][0])), first)
    if plain > first and head.is_wide(plain) and _only_names(head, plain):
        first = plain  # under comments
    best = first
    for index in head.cells:
        if not _only_names(head, index):
            continue
        if index == best - 1 and head.is_data(best):
            return index  # a header with many blank names
        if index <= best or not _outranks(head, index, best):
            continue
        full = min(len(head.cells[index]), head.usual_filled)
        above = [row for row in head.cells if first <= row < index]
        data = [row for row in above if head.is_data(row) or head.recurring(row)]
        if all(len(head.cells[row]) < full for row in data):
            best = index
        elif index - 1 not in head.cells and len(above) < min(10, len(head.cells) / 2):
            if data != [first]:  # "Report, 2024" alone is a title
                raise _header_question(head, best, index)
            best = index
    return best


def _header_question(head: Head, *rows: int) -> Question:
    choices = {row + 1: f"Row {row + 1}: {quoted(row_text(head.rows[row]))}" for row in rows}
    return Question(
        "Which row names the columns? Rows above it are skipped.", "header_row", choices
    )


def _only_names(head: Head, index: int) -> bool:
    if head.numbers(index) or head.recurring(index) or len(head.cells[index]) < 2:
        return False
    if head.numeric:
        return head.words_over_numbers(index) > len(head.numeric) / 2
    return index - 1 not in head.cells


def _outranks(head: Head, later: int, earlier: int) -> bool:
    """Whether the later row is the header, and not the earlier one's units or its repetition."""
    names, rival = head.cells[later], head.cells[earlier]
    more_names = len(set(names.values())) - len(set(rival.values()))
    if more_names > 0 or names == rival:
        return more_names > 0
    if len(rival) > head.usual_length == len(names):
        return True  # a title with commas in it
    is_title = any(is_number(cell) or _DATE.fullmatch(cell) for cell in rival.values())
    is_apart = later - 1 not in head.cells and bool(head.numeric)
    return more_names == 0 and (is_title or is_apart)


def _is_header(head: Head, index: int) -> bool:
    cells, numbers = head.cells[index], head.numbers(index)
    if not numbers:
        over_numbers = head.numeric & set(cells)
        if over_numbers and head.words_over_numbers(index):
            return True
        return head.recurring(index) < len(cells) / 2
    if len(numbers) > 2 and numbers == [str(count) for count in range(len(numbers))]:
        return not head.recurring(index)  # as pandas names columns that have no name
    # Years or question numbers can be names, when they rise and stand beside other names.
    rising = all(map(str.isdecimal, numbers)) and all(
        int(left) < int(right) for left, right in pairwise(numbers)
    )
    if head.words_over_numbers(index) > (0 if rising else len(numbers)):
        return True
    if not head.recurring(index) and _is_scale(head, index):
        return True
    labelled = {position for (position, _), count in head.seen.items() if count > 1} - head.numeric
    years = rising and len(numbers) > 1 and all(1900 <= int(year) <= 2100 for year in numbers)
    return years and bool(labelled) and not head.recurring(index)


def _is_scale(head: Head, index: int) -> bool:
    """Wavelengths or times: numbers in order, each far from all the values below it."""
    positions = [position for position, cell in head.cells[index].items() if is_number(cell)]
    rows = [[cells.get(p, "") for p in positions] for i, cells in head.cells.items() if i >= index]
    if len(positions) < 3 or len(rows) < 5:
        return False
    steps = np.diff(parse_every_cell(pa.array(rows[0])).values)
    if not ((steps > 0).all() or (steps < 0).all()):
        return False
    values = parse_every_cell(pa.array(rows).flatten()).values.reshape(len(rows), -1)
    low, high = np.fmin.reduce(values[1:]), np.fmax.reduce(values[1:])
    return bool((np.maximum(values[0] - high, low - values[0]) > 2 * (high - low)).all())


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
