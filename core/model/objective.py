"""What the solvers minimise: mean loss + l1·‖β‖₁ + l2/2·‖β‖², intercepts not penalised.

Solvers see β as one flat vector. With two classes it is the intercept, then a coefficient for
each term. With K classes it is K such rows end to end, less what is pinned at zero to make the
answer unique: the first class's intercept under a penalty, its whole row without one.
"""

from collections.abc import Iterable

import numpy as np

from ..arrays import Floats, Ints, Rows
from ..errors import InputError
from .losses import LOSSES, CrossEntropy, Loss, Softmax
from .matrix import SMALL_CELLS, Matrix


class Objective:
    def __init__(
        self,
        features: Floats,
        labels: Ints,
        classes: int = 2,
        loss: str = "cross_entropy",
        l1: float = 0.0,
        l2: float = 0.0,
    ) -> None:
        if classes > 2 and loss != "cross_entropy":
            raise InputError(
                f"The {loss} loss is for two classes, and this target has {classes}. "
                "Use cross_entropy."
            )
        self.matrix = Matrix(features)
        self.labels, self.classes, self.loss_name = labels, classes, loss
        self.l1, self.l2 = l1, l2
        self.loss: Loss = LOSSES[loss] if classes == 2 else Softmax(classes)
        self.targets = self.loss.targets(labels)
        width = self.matrix.width
        self.pinned = 1 if classes > 2 and (l1 or l2) else width
        self.size = classes * width - self.pinned
        self.penalised: Floats = (np.arange(self.pinned, classes * width) % width > 0).astype(float)
        self._ridge = l2 * self.penalised

    def on(self, features: Floats, labels: Ints) -> "Objective":
        """The same model and penalty on other rows."""
        return Objective(features, labels, self.classes, self.loss_name, self.l1, self.l2)

    def by_class(self, beta: Floats) -> Floats:
        """β with its pinned zeros, shape (..., classes, width)."""
        full = np.zeros((*beta.shape[:-1], self.pinned + self.size), beta.dtype)
        full[..., self.pinned :] = beta
        return full.reshape(*beta.shape[:-1], self.classes, -1)

    def weights(self, beta: Floats) -> Floats:
        """The rows that give scores: one for two classes, otherwise one for each class."""
        return beta if self.classes == 2 else self.by_class(beta)

    def scores(self, beta: Floats) -> Floats:
        return self.matrix.times(beta if self.classes == 2 else self.by_class(beta))

    def penalty(self, beta: Floats) -> Floats:
        return self.l1 * (np.abs(beta) @ self.penalised) + 0.5 * (beta * beta) @ self._ridge

    def values(self, betas: Floats) -> Floats:
        """The objective at each β of a stack."""
        losses = self.loss.of_rows(self.scores(betas), self.targets)
        mean = losses.sum(axis=-1) / self.matrix.rows
        return mean + self.penalty(betas) if self.l1 or self.l2 else mean

    def blocks(self, betas: Floats) -> list[Floats]:
        """A long stack of β in pieces whose scores fit the processor's cache."""
        size = max(1, SMALL_CELLS // (self.matrix.rows * (self.classes - 1)))
        return [betas[first : first + size] for first in range(0, len(betas), size)]

    def values_in_blocks(self, betas: Floats) -> Floats:
        return np.concatenate([self.values(block) for block in self.blocks(betas)])

    def value(self, beta: Floats) -> float:
        return float(self.values(beta))

    def gradient(self, beta: Floats, rows: Rows | None = None) -> Floats:
        """Xᵀ(p − y)/n + l2·β, over all rows or some. L1 has no gradient: see `shrink`."""
        if rows is None:
            gradient = self.matrix.average(self.loss.slope(self.scores(beta), self.targets))
        else:
            block = self.matrix.take(rows)
            slope = self.loss.slope(self.weights(beta).dot(block.T), self.targets[..., rows])
            gradient = slope.dot(block) / len(block)
        if self.classes > 2:
            gradient = gradient.ravel()[self.pinned :]
        return gradient + self._ridge * beta if self.l2 else gradient

    def hessian(self, beta: Floats) -> Floats:
        """XᵀWX/n + l2·I with W = p(1 − p). For cross-entropy only."""
        scores = self.scores(beta)
        if isinstance(self.loss, CrossEntropy):
            hessian = self.matrix.gram(self.loss.curvature(scores))
        else:
            hessian = self._softmax_hessian(self.loss.probabilities(scores))
        return hessian + np.diag(self._ridge)

    def _softmax_hessian(self, p: Floats) -> Floats:
        """Block (j, k) weighs each row by pⱼ(δⱼₖ − pₖ)."""
        classes, width = self.classes, self.matrix.width
        blocks = np.zeros((classes, width, classes, width))
        for j in range(self.pinned // width, classes):
            for k in range(j, classes):
                blocks[j, :, k] = blocks[k, :, j] = self.matrix.gram(p[j] * ((j == k) - p[k]))
        return blocks.reshape(classes * width, -1)[self.pinned :, self.pinned :]

    def shrink(self, beta: Floats, rate: float | Floats) -> Floats:
        """L1's proximal step: move each coefficient towards zero, and stop there."""
        if not self.l1:
            return beta
        pull = rate * self.l1 * self.penalised
        return beta - np.clip(beta, -pull, pull)

    def examples(self, rows: Rows) -> Iterable[tuple[Floats, float]]:
        """Rows one at a time, as (x, y). For two classes."""
        return zip(self.matrix.take(rows), self.targets[rows].tolist(), strict=True)

    def steepness(self, beta: Floats, gradient: Floats | None = None) -> float:
        """The gradient's largest entry in standardised units: zero at the optimum."""
        if gradient is None:
            gradient = self.gradient(beta)
        if self.l1:
            pull = self.l1 * self.penalised
            gradient = gradient + np.where(
                beta, pull * np.sign(beta), np.clip(-gradient, -pull, pull)
            )
        mean, spread = self.matrix.moments
        rows = self.weights(gradient)
        slopes = (rows[..., 1:] - rows[..., :1] * mean) / spread
        return float(max(np.abs(rows[..., 0]).max(), np.abs(slopes).max(initial=0)))
