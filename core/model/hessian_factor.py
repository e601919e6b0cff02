"""The inverse of cross-entropy's Hessian, accurate even where columns are nearly collinear.

H = AᵀA/n, where A is X weighted by the square root of the curvature. Forming H squares A's
condition number, so an ill-conditioned H is factored by a QR decomposition of A instead.
"""

from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats
from .cholesky import inverse_root
from .objective import Objective

MAX_VARIANCE_INFLATION = 1e6  # up to here, Cholesky leaves about eight digits
RANK_TOLERANCE = 1e-13  # a singular value under this share of the largest counts as zero
ESTIMABLE_TOLERANCE = 1e-6


class HessianFactor(NamedTuple):
    root: Floats  # R such that RRᵀ is a generalised inverse of H: shape (size, rank)
    null_space: Floats  # orthonormal columns: directions of β·scale that have no curvature
    scale: Floats

    def is_estimable(self, contrasts: Floats) -> Bools:
        """For each row c, whether the data determine c·β: no flat direction changes it."""
        scaled = contrasts / self.scale
        flat = np.linalg.norm(scaled @ self.null_space, axis=-1)
        return flat <= ESTIMABLE_TOLERANCE * np.linalg.norm(scaled, axis=-1)


def factor_hessian(objective: Objective, scores: Floats) -> HessianFactor:
    """For unpenalised cross-entropy, where the rows have these scores."""
    hessian = objective.loss_hessian(scores)
    curved = hessian.diagonal() > 0
    scale = np.sqrt(np.where(curved, hessian.diagonal(), 1))
    identity = np.eye(objective.size)
    root, null_space = identity[:, curved], identity[:, ~curved]
    if curved.any():
        unit_root = inverse_root((hessian / scale / scale[:, None])[np.ix_(curved, curved)])
        if not np.square(unit_root).sum(axis=1).max() < MAX_VARIANCE_INFLATION:
            _, singular, directions = np.linalg.svd((_qr(objective, scores) / scale)[:, curved])
            rank = np.count_nonzero(singular > RANK_TOLERANCE * singular[0])
            null_space = np.hstack([null_space, root @ directions[rank:].T])
            unit_root = directions[:rank].T / singular[:rank]
        root = np.zeros((objective.size, unit_root.shape[1]))
        root[curved] = unit_root
    return HessianFactor(root / scale[:, None], null_space, scale)


def _qr(objective: Objective, scores: Floats) -> Floats:
    """The triangle U of A/√n = QU, so that UᵀU = H. It takes A a block of rows at a time."""
    p, classes = objective.loss.probabilities(scores), objective.classes
    upper = np.zeros((objective.size, objective.size))
    for rows in objective.matrix.spans(max(4 * objective.size, 2048) // (classes - 1)):
        roots = _covariance_roots(p[:, rows])
        roots *= np.sqrt(objective.matrix.weighted(np.ones(1), rows))[:, None, None]
        block = roots[:, :, 1:, None] * objective.matrix.columns(rows).T[:, None, None, :]
        upper = np.asarray(np.linalg.qr(np.vstack([upper, block.reshape(-1, objective.size)]), "r"))
    return upper / np.sqrt(objective.matrix.rows)


def _covariance_roots(p: Floats) -> Floats:
    """For each row, B such that BᵀB = diag(p) − ppᵀ: shape (rows, classes − 1, classes).

    Line k of B sets class k against all later ones. No step subtracts, so tiny p keep their digits.
    """
    classes, tiny = len(p), np.finfo(float).tiny
    later = np.cumsum(p[::-1], axis=0)[::-1][1:]
    roots = np.zeros((p.shape[1], classes - 1, classes))
    for k in range(classes - 1):
        weight = np.sqrt(p[k] * later[k] / np.maximum(p[k] + later[k], tiny))
        roots[:, k, k] = weight
        roots[:, k, k + 1 :] = (-weight * (p[k + 1 :] / np.maximum(later[k], tiny))).T
    return roots
