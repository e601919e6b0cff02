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
        marks = {chosen} if chosen else numbers.marks or in_file or _by_custom(numbers, grid)
        if len(marks) != 1 or (
            not (chosen or numbers.marks) and _defies_custom(marks, numbers, grid)
        ):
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


def _defies_custom(marks: set[str], numbers: Numbers, grid: Grid) -> bool:
    """Whether the decimal mark that goes with the separator would be read as a thousands mark."""
    customary = {";": ",", ",": "."}.get(grid.options.separator or "")
    return customary in numbers.ambiguous and customary not in marks


def _by_custom(numbers: Numbers, grid: Grid) -> set[str]:
    """In a comma or space separated file, 1.234 has decimals and 1,234 beside 950 has none."""
    if grid.options.separator not in (",", " "):
        return set()
    if "," not in numbers.ambiguous:
        return {"."}
    has_hundreds = (np.abs(np.delete(numbers.values, numbers.ambiguous[","])) >= 100).any()
    return {"."} if has_hundreds else set()


def _question(name: str, numbers: Numbers, grid: Grid) -> Question:
    mark, rows = next(iter(numbers.ambiguous.items()))
    value = numbers.values[rows[0]] * (100 if numbers.percent else 1)
    written = f"{value:.3f}".replace(".", mark)
    small, large = f"{value:g}", f"{value * 1000:.0f}"
    return Question(
        f"In column {quoted(name)}, row {grid.rows[rows[0]]}, {written} could have three decimals "
        f"or be {large}, and the file does not say which. Is its decimal mark a point or a comma?",
        "decimal",
        {
            option: f"{label}: {written} is {small if option == mark else large}"
            for option, label in ((".", "Point"), (",", "Comma"))
        },
    )
