"""What the solvers minimise: mean loss + l1·‖β‖₁ + l2/2·‖β‖², intercepts not penalised.

Solvers see β as one flat vector. With two classes it is the intercept, then a coefficient for
each term. With K classes it is K such rows end to end, less what is pinned at zero to make the
answer unique: the first class's intercept under a penalty, its whole row without one.
"""

from collections.abc import Iterable

import numpy as np

from ..arrays import Floats, Ints, Rows
from ..errors import InputError
from ..lazy import lazy
from .losses import LOSSES, Loss, Softmax, TwoClassLoss
from .matrix import SMALL_CELLS, Matrix
from .softmax_hessian import softmax_hessian

MAX_HESSIAN_SIZE = 2500  # coefficients; the matrix then takes 50 MB
MAX_LISTED_ROWS = 2000  # rows
FAR_OFFSET = 1e3  # standard deviations between a feature's mean and zero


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
        self.penalised: Floats = np.ones(self.size)
        self.penalised[-self.pinned % width :: width] = 0
        self._ridge = l2 * self.penalised

    def on(self, features: Floats, labels: Ints) -> "Objective":
        """The same model and penalty on other rows."""
        return Objective(features, labels, self.classes, self.loss_name, self.l1, self.l2)

    def with_penalty(self, l1: float, l2: float) -> "Objective":
        """The same rows under another penalty."""
        other = Objective(self.matrix.features, self.labels, self.classes, self.loss_name, l1, l2)
        other.matrix = self.matrix
        return other

    @lazy
    def subsample(self) -> "Objective | None":
        """The same problem on evenly spaced rows, if so few can stand in for all."""
        stride = min(self.matrix.rows // max(60 * self.size, 1000), 16)
        if stride >= 3:
            rarest = np.bincount(self.labels[:: stride | 1], minlength=self.classes).min() * stride
            stride = min(stride, rarest // (3 * self.matrix.width))
        if stride < 3:
            return None
        rows = slice(None, None, (stride - 1) | 1)  # odd: tables often alternate between classes
        return self.on(self.matrix.features[rows].copy(order="K"), self.labels[rows].copy())

    @lazy
    def origin(self) -> Floats | None:
        """The mean of each feature that lies so far from zero that sums over it lose digits."""
        mean, spread = self.matrix.rough_moments
        if outliers := self.matrix.outliers:
            mean, spread = mean.copy(), spread.copy()
            mean[outliers.features], spread[outliers.features] = outliers.median, outliers.deviation
        far = np.abs(mean) > FAR_OFFSET * spread
        return mean * far if np.count_nonzero(far) else None

    @property
    def centred(self) -> "Objective":
        """The same problem measured from `origin`. Only the intercepts differ: see `recentre`."""
        return self if self.origin is None else self._centred

    @lazy
    def _centred(self) -> "Objective":
        assert self.origin is not None
        centred = self.on(self.matrix.features - self.origin, self.labels)
        centred.origin = None
        return centred

    def recentre(self, beta: Floats, back: bool = False) -> Floats:
        """The β that gives the same probabilities in `centred`, or the way back."""
        if self.origin is None:
            return beta
        full = self.by_class(beta)
        full[..., 0] += full[..., 1:] @ (-self.origin if back else self.origin)
        return self.pin(full)

    def pin(self, full: Floats) -> Floats:
        """The β with the same probabilities as a row for each class: the inverse of `by_class`."""
        pinned = full.copy()
        pinned[..., : self.pinned] -= full[..., :1, : self.pinned]
        return pinned.reshape(*full.shape[:-2], -1)[..., self.pinned :]

    def by_class(self, beta: Floats) -> Floats:
        """β with its pinned zeros, shape (..., classes, width)."""
        full = np.zeros((*beta.shape[:-1], self.pinned + self.size), beta.dtype)
        full[..., self.pinned :] = beta
        return full.reshape(*beta.shape[:-1], self.classes, -1)

    def gradient_by_class(self, gradient: Floats) -> Floats:
        """A gradient with its pinned places filled in: over the classes it adds up to zero."""
        full = self.by_class(gradient)
        full[0, : self.pinned] = -full[1:, : self.pinned].sum(axis=0)
        return full

    def weights(self, beta: Floats) -> Floats:
        """The rows that give scores: one for two classes, otherwise one for each class."""
        return beta if self.classes == 2 else self.by_class(beta)

    def scores(self, beta: Floats) -> Floats:
        return self.matrix.times(beta if self.classes == 2 else self.by_class(beta))

    def scores_of(self, features: Floats, beta: Floats) -> Floats:
        """`scores`, for any other rows in the solver's units."""
        return Matrix(features).times(self.weights(beta))

    def penalty(self, beta: Floats) -> Floats:
        return self.l1 * (np.abs(beta) @ self.penalised) + 0.5 * (beta * beta) @ self._ridge

    def values(self, betas: Floats) -> Floats:
        """The objective at each β of a stack."""
        if self.origin is not None:
            return self.centred.values(self.recentre(betas))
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
        """Xᵀ(p − y)/n + l2·β, over all rows or some. L1 has no gradient: see `prox_l1`."""
        if rows is None:
            gradient = self.matrix.average(self.loss.slope(self.scores(beta), self.targets))
        else:
            block = self.matrix.take(rows)
            slope = self.loss.slope(self.weights(beta).dot(block.T), self.targets[..., rows])
            gradient = slope.dot(block) / len(block)
        if self.classes > 2:
            gradient = gradient.ravel()[self.pinned :]
        return gradient + self._ridge * beta if self.l2 else gradient

    def value_and_gradient(self, beta: Floats) -> tuple[float, Floats]:
        """`value` and `gradient` together, reading each block of rows from memory only once."""
        matrix, weights = self.matrix, self.weights(beta)
        if matrix.small:
            total, slope = self.loss.total_and_slope(matrix.times(weights), self.targets)
            gradient = matrix.average(slope)
        else:
            total, gradient = 0.0, np.zeros_like(weights)
            for rows in matrix.spans():
                block = matrix.features[rows]
                scores = weights[..., 1:] @ block.T
                scores += weights[..., :1]
                part, slope = self.loss.total_and_slope(scores, self.targets[..., rows])
                total += part
                gradient[..., 0] += slope.sum(axis=-1)
                gradient[..., 1:] += slope @ block
            gradient /= matrix.rows
        value = total / matrix.rows
        if self.classes > 2:
            gradient = gradient.ravel()[self.pinned :]
        if self.l1:
            value += self.l1 * float(np.abs(beta).dot(self.penalised))
        if self.l2:
            pull = self._ridge * beta
            value, gradient = value + 0.5 * float(pull.dot(beta)), gradient + pull
        return value, gradient

    def hessian(self, beta: Floats, among: Ints | None = None) -> Floats:
        """XᵀWX/n + l2·I with W = p(1 − p), for all of β or some places."""
        hessian = self.loss_hessian(self.scores(beta), among)
        if self.l2:
            ridge = self._ridge if among is None else self._ridge[among]
            hessian.ravel()[:: len(hessian) + 1] += ridge
        return hessian

    def loss_hessian(self, scores: Floats, among: Ints | None = None) -> Floats:
        """`hessian` without the penalty, where the rows have these scores."""
        if isinstance(self.loss, TwoClassLoss):
            return self.matrix.gram(self.loss.curvature(scores), among)
        places = np.arange(self.size) if among is None else among
        return softmax_hessian(self.matrix, self.loss.probabilities(scores), places + self.pinned)

    def prox_l1(self, beta: Floats, rate: float | Floats) -> Floats:
        """L1's proximal step: move each coefficient towards zero, and stop there."""
        if not self.l1:
            return beta
        pull = rate * self.l1 * self.penalised
        return beta - np.clip(beta, -pull, pull)

    def examples(self, rows: Rows) -> Iterable[tuple[Floats, float]]:
        """Rows one at a time, as (x, y). For two classes."""
        if self.matrix.rows > MAX_LISTED_ROWS or not self.matrix.small:
            return zip(self.matrix.take(rows), self.targets[rows].tolist(), strict=True)
        listed = self._listed
        return listed[rows] if isinstance(rows, slice) else map(listed.__getitem__, rows.tolist())

    @lazy
    def _listed(self) -> list[tuple[Floats, float]]:
        """Cutting a row out of an array takes a fifth of its update, so do that only once."""
        return list(zip(self.matrix.take(slice(None)), self.targets.tolist(), strict=True))

    def subgradient(self, beta: Floats, gradient: Floats) -> Floats:
        """The gradient with L1's pull. At a zero, the pull cancels as much of it as it can."""
        if not self.l1:
            return gradient
        pull = self.l1 * self.penalised
        at_zero = np.copysign(np.minimum(np.abs(gradient), pull), gradient)
        return gradient + np.where(beta, np.copysign(pull, beta), -at_zero)

    def gradient_norm(self, beta: Floats, gradient: Floats | None = None) -> float:
        """The gradient's largest entry in standardised units: zero at the optimum."""
        if self.origin is not None:
            # Beside a far offset the intercept is huge, and its last digit is all the aim it has.
            rounding = np.finfo(float).eps * (np.abs(self.weights(beta)[..., 1:] * self.origin))
            return max(self.centred.gradient_norm(self.recentre(beta)) - float(rounding.sum()), 0.0)
        if gradient is None:
            gradient = self.value_and_gradient(beta)[1]
        mean, spread = self._gradient_scales(beta)
        rows = self.subgradient(beta, gradient)
        if self.classes > 2:
            rows = self.gradient_by_class(rows)
        return float(np.maximum.reduce(np.abs((rows - rows[..., :1] * mean) / spread), axis=None))

    def _gradient_scales(self, beta: Floats) -> tuple[Floats, Floats]:
        """`column_scales`, except that extreme cells count only as much as their rows' residuals.

        Otherwise a cell in a row that is fitted already would hide the gradient of all the rest.
        """
        if not (outliers := self.matrix.outliers):
            return self.column_scales
        slopes = np.atleast_2d(self.loss.slope(self.scores(beta), self.targets))
        residuals = np.abs(slopes).sum(axis=0)
        distances = np.abs(self.matrix.features[:, outliers.features] - outliers.median)
        weighted = residuals @ distances / (residuals.sum() or 1)
        mean, spread = np.array(self.column_scales)
        mean[outliers.features + 1] = outliers.median
        spread[outliers.features + 1] = np.maximum(outliers.deviation, weighted)
        return mean, spread

    def is_near(self, beta: Floats, best_value: float, tolerance: float) -> bool:
        """In a long flat valley the gradient is tiny well before the bottom, so ask this too."""
        return self.value(beta) - best_value <= max(tolerance, 1e-13)

    @lazy
    def column_scales(self) -> tuple[Floats, Floats]:
        """What standardising would subtract from each column of X, and divide it by."""
        mean, spread = self.matrix.rough_moments
        return np.concatenate([[0.0], mean]), np.concatenate([[1.0], spread])


def log_losses(objective: Objective, beta: Floats) -> Floats:
    """Each row's cross-entropy, whichever loss was minimised."""
    loss = objective.loss if objective.loss.convex else LOSSES["cross_entropy"]
    return loss.of_rows(objective.scores(beta), objective.targets)
