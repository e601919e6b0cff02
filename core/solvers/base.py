"""What every solver is: an initial state, and a pure update from one state to the next."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

from ..arrays import Floats, Rows
from ..model.losses import LOSSES
from ..model.objective import Objective


class State(Protocol):
    """A solver's memory. It is never changed in place, so any state can be returned to."""

    @property
    def beta(self) -> Floats: ...


class DescentState(NamedTuple):
    """The state of a solver that remembers nothing."""

    beta: Floats


class Step(NamedTuple):
    """What an update is given. A stochastic solver works through `rows`, in order."""

    rate: float
    rows: Rows = slice(None)
    batch_size: int = 1
    opens_epoch: bool = True


class SingularHessian(ArithmeticError):
    """The Hessian has no inverse, so Newton's step does not exist."""


@dataclass(frozen=True)
class Solver:
    """An update rule, with what the controls and the microscope need to know of it."""

    label: str
    help: str
    formula: str
    update: Callable[[Any, Objective, Step], State]
    init: Callable[[Floats, Objective], State] = lambda beta, objective: DescentState(beta)
    # The settings it reads, out of learning_rate, batch_size and shuffle.
    uses: frozenset[str] = frozenset({"learning_rate"})
    losses: frozenset[str] = frozenset(LOSSES)
    supports_l1: bool = True
    uses_hessian: bool = False
    # The numbers in `formula` besides β and g, read from the state after an update.
    workings: Callable[[Any], dict[str, Floats | float]] = lambda state: {}
    # `formula` for one coefficient, with a place for each number; old_v is v before the update.
    worked: dict[str, str] = field(default_factory=lambda: {"β": "{β} − {η}·{g}"})
    # The symbol in `worked` that multiplies L1's strength in the proximal step.
    step_size: str = "η"

    @property
    def stochastic(self) -> bool:
        return "shuffle" in self.uses


CROSS_ENTROPY_ONLY = frozenset({"cross_entropy"})
