"""One model of the Models section, with its measures and its look."""

from typing import NamedTuple

from logitlab.core.analysis.comparison import ModelFit
from logitlab.core.analysis.cross_validation import CrossValidation
from logitlab.pages.charts.marks import Dash
from logitlab.pages.charts.theme import RUN_COLORS

DASHES: tuple[Dash, ...] = ("solid", "dash", "dot")


class Candidate(NamedTuple):
    number: int  # from 1
    is_current: bool
    fit: ModelFit
    test: dict[str, float]
    folds: CrossValidation

    @property
    def color(self) -> str:
        return RUN_COLORS[self.number - 1]

    @property
    def css_color(self) -> str:
        return self.color.replace("@accent", "var(--accent)")

    @property
    def dash(self) -> Dash:
        """So that a curve does not hide one that it lies on."""
        return DASHES[(self.number - 1) % len(DASHES)]
