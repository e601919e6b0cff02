"""Where the table starts: titles, the header, a row of units, and then the data."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from statistics import median_high

import numpy as np
import pyarrow as pa

from ...errors import InputError
from .grid import EMPTY_FILE, PADDING, name_rows, quoted
from .missing import looks_missing
from .numbers import is_number, parse_every_cell
from .options import NO_HEADER

_HEAD_ROWS = 120
NO_ROWS = "The file has no rows of data. Put the column names in one row, and the data below them."


@dataclass(frozen=True)
class Layout:
    names: list[str] | None
    header_row: int
    start: int  # the first row of data, counted from 0
    width: int
    notes: list[str]


def rows_to_look_at(header_row: int | None) -> int:
    return _HEAD_ROWS + (header_row or 0)


class _Head:
    """The first rows of a file. Their later half stands for the data."""

    def __init__(self, rows: list[list[str]]) -> None:
        self.rows = [[cell.strip(PADDING) for cell in row] for row in rows]
        # For each row that has any: column -> text, for the cells that are filled.
        self.cells = {
            index: filled
            for index, row in enumerate(self.rows)
            if (filled := {place: cell for place, cell in enumerate(row) if cell})
        }
        if not self.cells:
            raise InputError(EMPTY_FILE)
        body = list(self.cells.values())[len(self.cells) // 2 :]
        self.usual_filled = median_high(len(cells) for cells in body)
        self.usual_length = median_high(len(self.rows[i]) for i in list(self.cells)[-len(body) :])
        votes: Counter[int] = Counter()
        for cells in body:
            for place, cell in cells.items():
                if not looks_missing(cell):
                    votes[place] += 1 if is_number(cell) else -1
        self.numeric = {place for place, vote in votes.items() if vote >= 0}
        # A header that is repeated further down counts once.
        distinct = {tuple(cells.items()) for cells in self.cells.values()}
        self.seen = Counter(item for row in distinct for item in row)

    def numbers(self, index: int) -> list[str]:
        return [cell for cell in self.cells[index].values() if is_number(cell)]

    def words_over_numbers(self, index: int) -> int:
        return sum(
            place in self.numeric and not is_number(cell) and not looks_missing(cell)
            for place, cell in self.cells[index].items()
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

    def gap_between(self, earlier: int, later: int) -> bool:
        return any(index not in self.cells for index in range(earlier, later))


def find_layout(rows: list[list[str]], header_row: int | None, separator: str = "") -> Layout:
    head = _Head(rows)
    if header_row is None:
        top = _top_row(head)
        has_header = _is_header(head, top)
        while not has_header and head.is_data(top - 1):
            top -= 1  # a sparse first row of data is no title
    elif header_row == NO_HEADER:
        top, has_header = next(filter(head.is_wide, head.cells)), False
    elif header_row - 1 in head.cells:
        top, has_header = header_row - 1, True
    else:
        raise InputError(f"Row {header_row} is empty. Choose the row that has the column names.")

    notes = []
    if above := [index + 1 for index in head.cells if index < top]:
        title = quoted(" ".join(head.cells[above[0] - 1].values()))
        notes.append(f"Skipped {name_rows(above)}, above the table: {title}.")
    if not has_header:
        notes.append("The file has no header, so its columns are numbered.")
        return Layout(None, NO_HEADER, top, head.usual_length, notes)

    below = [index for index in head.cells if index > top]
    if not below:
        raise InputError(NO_ROWS)
    names = _names(head, top, below, separator)
    if len(below) > 2 and _is_units(head, below[0]):
        units = head.cells[below[0]]
        names = [name or units.get(place, "") for place, name in enumerate(names)]
        notes.append(
            f"Skipped row {below.pop(0) + 1}, which looks like units or descriptions: "
            f"{quoted(' '.join(units.values()))}."
        )
    # Every row may end in a separator, or the header alone.
    while len(names) > head.usual_length and not names[-1]:
        names.pop()
    if any(max(head.cells[index]) >= len(names) for index in below):
        return Layout(names, top + 1, below[0], len(names), notes)
    return Layout(names, top + 1, below[0], max(len(names), head.usual_length), notes)


def _top_row(head: _Head) -> int:
    """The first wide row, unless a later one is clearly the header and all above it a preamble."""
    best = next(filter(head.is_wide, head.cells))
    plain = next((i for i in head.cells if not re.match("#+ |##", head.rows[i][0])), best)
    if plain > best and head.is_wide(plain) and _only_names(head, plain):
        best = plain  # under comments
    for index in head.cells:
        if not _only_names(head, index):
            continue
        if index == best - 1 and head.is_data(best):
            return index  # a header with many blank names
        if index > best and _follows_preamble(head, index) and _outranks(head, index, best):
            best = index
    return best


def _only_names(head: _Head, index: int) -> bool:
    if head.numbers(index) or head.recurring(index) or len(head.cells[index]) < 2:
        return False
    if head.numeric:
        return head.words_over_numbers(index) > len(head.numeric) / 2
    return index - 1 not in head.cells


def _follows_preamble(head: _Head, index: int) -> bool:
    earlier = [row for row in head.cells if row < index]
    full = min(len(head.cells[index]), head.usual_filled)
    return all(
        not (head.is_data(row) or head.recurring(row))
        or len(head.cells[row]) < full
        or (head.gap_between(row, index) and len(earlier) < min(10, len(head.cells) / 2))
        for row in earlier
    )


def _outranks(head: _Head, later: int, earlier: int) -> bool:
    """Whether the later row is the header, and not the earlier one's units or its repetition."""
    names, rival = head.cells[later], head.cells[earlier]
    more_names = len(set(names.values())) - len(set(rival.values()))
    if more_names > 0 or names == rival:
        return more_names > 0
    if len(rival) > head.usual_length == len(names):
        return True  # a title with commas in it
    return more_names == 0 and (later - 1 not in head.cells or bool(head.numbers(earlier)))


def _is_header(head: _Head, index: int) -> bool:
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
    labelled = {place for (place, _), count in head.seen.items() if count > 1} - head.numeric
    years = rising and len(numbers) > 1 and all(1900 <= int(year) <= 2100 for year in numbers)
    return years and bool(labelled) and not head.recurring(index)


def _is_scale(head: _Head, index: int) -> bool:
    """Wavelengths or times: numbers in order, each far from all the values below it."""
    places = [place for place, cell in head.cells[index].items() if is_number(cell)]
    rows = [[cells.get(p, "") for p in places] for i, cells in head.cells.items() if i >= index]
    if len(places) < 3 or len(rows) < 5:
        return False
    steps = np.diff(parse_every_cell(pa.array(rows[0])).values)
    if not ((steps > 0).all() or (steps < 0).all()):
        return False
    values = parse_every_cell(pa.array(rows).flatten()).values.reshape(len(rows), -1)
    low, high = np.fmin.reduce(values[1:]), np.fmax.reduce(values[1:])
    return bool((np.maximum(values[0] - high, low - values[0]) > 2 * (high - low)).all())


def _is_units(head: _Head, index: int) -> bool:
    cells = head.cells[index]
    over_numbers = [cell for place, cell in cells.items() if place in head.numeric]
    units = head.words_over_numbers(index) + over_numbers.count("-")
    return not head.numbers(index) and not head.recurring(index) and units > len(over_numbers) / 2


def _names(head: _Head, top: int, below: list[int], separator: str) -> list[str]:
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
        names = [name or upper.get(place, "") for place, name in enumerate(names)]
    return names
