"""Which rows are held back for testing.

Written here because importing scikit-learn would delay the first chart, and so that a saved
link keeps its split. Unstratified, it is `train_test_split(random_state=seed)`.
"""

import math

import numpy as np

from ..arrays import Bools, Ints
from ..errors import InputError


def held_out(labels: Ints, share: float, stratify: bool, seed: int) -> Bools:
    """True for each test row. `labels` count from 0 in sorted order, whichever is positive."""
    is_test = np.zeros(len(labels), dtype=bool)
    wanted = math.ceil(share * len(labels))
    if not wanted:
        return is_test
    order = np.random.RandomState(seed).permutation(len(labels))
    counts = np.bincount(labels)
    if stratify:
        shuffled = labels[order]
        for label, quota in enumerate(_quotas(counts, wanted)):
            is_test[order[shuffled == label][:quota]] = True
    else:
        is_test[order[:wanted]] = True
        if (np.bincount(labels[is_test], minlength=len(counts)) == counts).any():
            raise InputError(
                "This split leaves a class with no training rows. Stratify it, or lower the "
                "test share."
            )
    return is_test


def _quotas(counts: Ints, wanted: int) -> Ints:
    """Share out the test rows by largest remainder, and leave each class a row to train on."""
    exact = counts * wanted / counts.sum()
    quotas = np.floor(exact).astype(int)
    quotas[np.argsort(quotas - exact, kind="stable")[: wanted - quotas.sum()]] += 1
    return np.minimum(quotas, counts - 1)
