"""The default solver: a line search along the cheapest good estimate of Newton's step.

`iteration` takes the steps, from an `initial_guess`, with a `preconditioner` that estimates the
Hessian and under an L1 penalty a direction from `l1`. `minimisation` runs them to the end, and
`refinement` confirms an unpenalised optimum.
"""

from ..base import CROSS_ENTROPY_ONLY, Solver
from .iteration import init, rough_optimum, update
from .minimisation import EXACT, MAX_STEPS, SHORT_STEP, Continuation, Result, minimise, search
from .refinement import Refined, refine
from .watching import watched

__all__ = [
    "EXACT",
    "MAX_STEPS",
    "SHORT_STEP",
    "SOLVER",
    "Continuation",
    "Refined",
    "Result",
    "minimise",
    "refine",
    "rough_optimum",
    "search",
    "watched",
]

SOLVER = Solver(
    label="Automatic",
    help="The fastest safe way to the optimum: Newton's method with safeguards.",
    formula="d = a safeguarded H⁻¹g;  β ← β − α·d",
    update=update,
    init=init,
    uses=frozenset(),
    losses=CROSS_ENTROPY_ONLY,
    workings=lambda state: {"d": state.direction, "α": state.length},
    worked={"β": "{β} − {α}·{d}"},
)
