"""The workhorse: the cheapest good estimate of Newton's step, cut back until the objective falls.

`iteration` is the step, `opening` the first leap, `bowls` the estimates of the Hessian, and
`sparse` deals with L1.
"""

from ..base import CROSS_ENTROPY_ONLY, Solver
from .iteration import (
    EXACT,
    MAX_STEPS,
    SHORT_STEP,
    Result,
    first,
    minimise,
    rough_optimum,
    search,
    update,
    watched,
)
from .refinement import Refined, refine

__all__ = [
    "EXACT",
    "MAX_STEPS",
    "SHORT_STEP",
    "SOLVER",
    "Refined",
    "Result",
    "first",
    "minimise",
    "refine",
    "rough_optimum",
    "search",
    "update",
    "watched",
]

SOLVER = Solver(
    label="Automatic",
    help="The fastest safe way to the optimum: Newton's method with safeguards.",
    formula="d = a safeguarded H⁻¹g;  β ← β − α·d",
    update=update,
    init=first,
    uses=frozenset(),
    losses=CROSS_ENTROPY_ONLY,
    workings=lambda state: {"d": state.direction, "α": state.length},
    worked={"β": "{β} − {α}·{d}"},
)
