"""The allowed range of a number, shared by the library's checks and the app's controls."""

import math
from collections.abc import Collection
from contextlib import suppress
from numbers import Real
from typing import NamedTuple

from .errors import InputError

# The app's controls, for the keywords that they set.
LABELS = {
    "balance": "Class balance",
    "batch_size": "Batch size",
    "classes": "Classes",
    "cut": "Cut",
    "data_seed": "Data seed",
    "degree": "Degree",
    "epochs": "Epochs",
    "l1": "L1 penalty",
    "l2": "L2 penalty",
    "learning_rate": "Learning rate",
    "noise": "Noise",
    "seed": "Seed",
    "size": "Rows",
    "start": "Start",
    "swaps": "Swaps",
    "test_share": "Test share",
    "threshold": "Threshold",
    "tolerance": "Tolerance",
}


class OutOfRange(InputError):
    """Its message starts with the keyword at fault."""


def screen_text(error: object) -> str:
    """An error's message for the app, which names a control where the library names a keyword."""
    if isinstance(error, MemoryError):
        return (
            "There is not enough memory for this just now. Your table and settings are kept. "
            "Try again in a while, or use fewer rows or features."
        )
    keyword, space, rest = str(error).partition(" ")
    label = LABELS.get(keyword, keyword) if isinstance(error, OutOfRange) else keyword
    return label + space + rest


class Range(NamedTuple):
    """Both ends are allowed. Whole-number ends mean whole-number values."""

    low: float
    high: float

    @property
    def whole(self) -> bool:
        return isinstance(self.low, int)

    def checked(self, name: str, value: object) -> float:
        if isinstance(value, Real) and not isinstance(value, bool):
            number = math.inf
            with suppress(OverflowError):
                number = float(value)
            if self.low <= number <= self.high and (not self.whole or number.is_integer()):
                return int(number) if self.whole else number
        kind, style = ("a whole number", ",") if self.whole else ("a number", ",.10g")
        given = f"{value:,.10g}" if isinstance(value, float) else repr(value)
        raise OutOfRange(
            f"{name} must be {kind} from {self.low:{style}} to {self.high:{style}}, not {given}."
        )


def check_choice(name: str, value: object, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise InputError(f"{name} must be one of {', '.join(choices)}, not {value!r}.")
