"""A design with a loss and penalty: what there is to solve, whichever solver is used."""

from dataclasses import dataclass

import numpy as np

from .analysis.separation import Separation, find_separation
from .arrays import Floats
from .data.design import Design
from .lazy import lazy
from .model.objective import Objective
from .settings import Settings
from .solvers import lbfgs
from .solvers.auto import minimise
from .solvers.base import Step


@dataclass(frozen=True, eq=False)
class Problem:
    design: Design
    objective: Objective

    @classmethod
    def of(cls, design: Design, settings: Settings) -> "Problem":
        train, classes = design.train, len(design.classes)
        objective = Objective(
            train.features, train.labels, classes, settings.loss, settings.l1, settings.l2
        )
        return cls(design, objective)

    @lazy
    def test_objective(self) -> Objective | None:
        test = self.design.test
        return self.objective.on(test.features, test.labels) if len(test.labels) else None

    @lazy
    def separation(self) -> Separation | None:
        """Why no finite optimum exists, if none does. A penalty always gives one."""
        if self.objective.l1 or self.objective.l2:
            return None
        return find_separation(*self._likeliest)

    @lazy
    def optimum(self) -> Floats | None:
        """The best β. Separated data have none, and nor has the perceptron."""
        if not self.objective.loss.has_probabilities or self.separation:
            return None
        beta = self._likeliest[1]
        return beta if self.objective.loss.convex else _nearest_minimum(self.objective, beta)

    @lazy
    def best_value(self) -> float | None:
        return None if self.optimum is None else self.objective.value(self.optimum)

    @lazy
    def _likeliest(self) -> tuple[Objective, Floats]:
        """The same problem under cross-entropy, and where `auto` ends on it."""
        own = self.objective
        objective = own
        if not own.loss.convex:
            objective = Objective(own.matrix.features, own.labels, l1=own.l1, l2=own.l2)
        return objective, minimise(objective)


def _nearest_minimum(objective: Objective, beta: Floats) -> Floats:
    """Squared error's optimum, found from the likelihood's, which lies close by."""
    if objective.l1:
        return _proximal_minimum(objective, beta)
    state = lbfgs.first(beta, objective)
    for _ in range(500):
        if objective.steepness(state.beta, state.gradient) < 1e-11:
            break
        state = lbfgs.update(state, objective, Step(1.0))
    return state.beta


def _proximal_minimum(objective: Objective, beta: Floats) -> Floats:
    """Accelerated proximal descent; squared error's curvature is under 0.08·XᵀX/n."""
    gram = objective.matrix.gram(np.ones(objective.matrix.rows))
    scale = np.sqrt(np.diag(gram))
    rates = 1 / (
        0.08 * np.linalg.eigvalsh(gram / np.outer(scale, scale))[-1] * scale**2 + objective.l2
    )
    ahead, run = beta, 0
    for _ in range(5000):
        moved = objective.shrink(ahead - rates * objective.gradient(ahead), rates)
        if np.abs((moved - ahead) * scale).max() < 1e-10:
            return moved
        run = 0 if ((ahead - moved) / rates) @ (moved - beta) > 0 else run + 1
        ahead, beta = moved + run / (run + 3) * (moved - beta), moved
    return beta
