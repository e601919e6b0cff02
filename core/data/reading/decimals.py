"""Settle whether 1,234 is a little over one or over a thousand; ask if the file does not say."""

import numpy as np

from .grid import Grid, quoted
from .numbers import Numbers
from .options import Question


def resolve_decimal_marks(columns: dict[str, Numbers], grid: Grid) -> str | None:
    """Correct ambiguous values in place. Returns the file's decimal mark, if it has just one."""
    chosen = grid.options.decimal
    in_file = set[str]().union(*(numbers.marks for numbers in columns.values()))
    used = set(in_file)
    for name, numbers in columns.items():
        if not numbers.ambiguous:
            continue
        marks = {chosen} if chosen else numbers.marks or _by_the_file(numbers, in_file, grid)
        if len(marks) != 1:
            raise _question(name, numbers, grid)
        used |= marks
        for mark, rows in numbers.ambiguous.items():
            if mark not in marks:
                thousands = numbers.values[rows] * 1000
                numbers.values[rows] = np.round(thousands, 2 if numbers.percent else 0)
                if not chosen:
                    grid.notes.append(
                        f"In column {quoted(name)}, “{mark}” is read as a thousands mark: "
                        f"row {grid.rows[rows[0]]} holds {numbers.values[rows[0]]:g}."
                    )
    return chosen or (used.pop() if len(used) == 1 else None)


def _by_the_file(numbers: Numbers, in_file: set[str], grid: Grid) -> set[str]:
    """The decimal marks that other columns show, or else the separator's custom."""
    customary = {";": ",", ",": "."}.get(grid.options.separator or "")
    if in_file or grid.options.separator not in (",", " "):
        return set() if customary in numbers.ambiguous.keys() - in_file else in_file
    # Between commas or spaces, 1.234 has decimals, and 1,234 beside 950 has none.
    rows = numbers.ambiguous.get(",")
    return {"."} if rows is None or (abs(np.delete(numbers.values, rows)) >= 100).any() else set()


def _question(name: str, numbers: Numbers, grid: Grid) -> Question:
    mark, rows = next(iter(numbers.ambiguous.items()))
    value = numbers.values[rows[0]] * (100 if numbers.percent else 1)
    written = f"{value:.3f}".replace(".", mark)
    point, comma = (f"{value:g}" if mark == each else f"{value * 1000:.0f}" for each in ".,")
    return Question(
        f"In column {quoted(name)}, row {grid.rows[rows[0]]}, {written} could have three decimals "
        f"or be {value * 1000:.0f}, and the file does not say which. "
        "Is its decimal mark a point or a comma?",
        "decimal",
        {".": f"Point: {written} is {point}", ",": f"Comma: {written} is {comma}"},
    )
