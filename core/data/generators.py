"""Made-up tables. NumPy's legacy generator never changes, so a saved link keeps its points."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from ..arrays import Floats, Ints


def pets(size: int, swaps: int, data_seed: int) -> pd.DataFrame:
    random = np.random.RandomState(data_seed)
    weight = random.uniform(3, 9, size)
    is_dog = weight >= 6
    for was_dog in (True, False):
        near = np.flatnonzero((is_dog == was_dog) & (weight > 5) & (weight < 7))
        is_dog[random.choice(near, min(swaps, len(near)), replace=False)] = not was_dog
    budget = np.empty(size)
    budget[is_dog] = 600 + 100 * random.randn(is_dog.sum())
    budget[~is_dog] = 500 + 100 * random.randn((~is_dog).sum())
    species = np.where(is_dog, "dog", "cat")
    return pd.DataFrame({"weight": weight, "budget": budget, "species": species})


# A shape puts a noiseless point for each label, given a number from 0 to 1 for each.
Shape = Callable[[Ints, Floats, np.random.RandomState], tuple[Floats, Floats]]


def blobs(labels: Ints, along: Floats, random: np.random.RandomState) -> tuple[Floats, Floats]:
    angle = 2 * np.pi * labels / (labels.max() + 1) + 1.25 * np.pi
    return np.cos(angle), np.sin(angle)


def moons(labels: Ints, along: Floats, random: np.random.RandomState) -> tuple[Floats, Floats]:
    side = 1 - 2 * labels
    return side * (np.cos(np.pi * along) - 0.5), side * (np.sin(np.pi * along) - 0.25)


def circles(labels: Ints, along: Floats, random: np.random.RandomState) -> tuple[Floats, Floats]:
    radius = np.where(labels, 0.45, 1.0)
    return radius * np.cos(2 * np.pi * along), radius * np.sin(2 * np.pi * along)


def xor(labels: Ints, along: Floats, random: np.random.RandomState) -> tuple[Floats, Floats]:
    x = 2 * along - 1
    return x, np.sign(x) * (1 - 2 * labels) * random.uniform(0, 1, len(labels))


def scatter(
    shape: Shape, size: int, noise: float, balance: float, data_seed: int, classes: int = 2
) -> pd.DataFrame:
    """`balance` is the last class's size against the average of the others', as b : (1 − b)."""
    random = np.random.RandomState(data_seed)
    shares = np.append(np.full(classes - 1, 1 - balance), balance)
    counts = np.maximum((size * shares / shares.sum()).round().astype(int), 2)
    counts[counts.argmax()] += size - counts.sum()
    labels = random.permutation(np.repeat(np.arange(classes), counts))
    x1, x2 = shape(labels, random.uniform(0, 1, size), random) + noise * random.randn(2, size)
    return pd.DataFrame({"x1": x1, "x2": x2, "class": np.array(list("ABCD"))[labels]})
