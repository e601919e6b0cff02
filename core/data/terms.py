"""Terms are the columns of the design matrix: powers and products of numbers, and levels."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import combinations_with_replacement
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from .features import Feature
from .labels import label_text

# A term is redundant when the earlier ones leave less than this share of its variance.
REDUNDANT_SHARE = 1e-12


class Term(NamedTuple):
    name: str
    factors: tuple[str, ...]  # the features multiplied together
    level: int | None = None  # for a category: the level that gives 1

    def of(self, values: Mapping[str, Floats]) -> Floats:
        column = values[self.factors[0]]
        if self.level is not None:
            return np.where(np.isnan(column), np.nan, column == self.level)
        for factor in self.factors[1:]:
            column = column * values[factor]
        return column


def count_terms(features: Sequence[Feature], degree: int) -> int:
    numbers = sum(feature.levels is None for feature in features)
    levels = sum(len(feature.levels) - 1 for feature in features if feature.levels)
    return math.comb(numbers + degree, degree) - 1 + levels


def make_terms(features: Sequence[Feature], degree: int) -> list[Term]:
    terms = []
    for feature in features:
        if feature.levels is None:
            terms.append(Term(feature.name, (feature.name,)))
        for position, level in enumerate((feature.levels or ())[1:], start=1):
            terms.append(Term(f"{feature.name}={label_text(level)}", (feature.name,), position))
    numbers = [feature.name for feature in features if feature.levels is None]
    for power in range(2, degree + 1):
        for factors in combinations_with_replacement(numbers, power):
            parts = [f"{name}^{n}" if n > 1 else name for name, n in Counter(factors).items()]
            terms.append(Term("*".join(parts), factors))
    return _named_apart(terms)


def _named_apart(terms: list[Term]) -> list[Term]:
    """A column may itself be called intercept, or x^2."""
    seen, named = Counter(["intercept"]), []
    for term in terms:
        seen[term.name] += 1
        copy = seen[term.name]
        named.append(term._replace(name=f"{term.name} ({copy})") if copy > 1 else term)
    return named


def redundant_terms(correlation: Floats) -> dict[int, list[int]]:
    """Each term that earlier terms add up to, with those terms."""
    try:
        if np.diag(np.linalg.cholesky(correlation)).min() ** 2 > 1e4 * REDUNDANT_SHARE:
            return {}
    except np.linalg.LinAlgError:
        pass
    # Cholesky by hand, skipping what adds nothing; `inverse` is the factor's inverse so far.
    size = len(correlation)
    inverse, redundant = np.zeros((size, size)), {}
    kept: list[int] = []
    for term in range(size):
        done = inverse[: len(kept), : len(kept)]
        explained = done @ correlation[kept, term]
        left, recipe = correlation[term, term] - explained @ explained, explained @ done
        # Rounding error in `left` grows with the size of the recipe.
        if left < REDUNDANT_SHARE + 1e-14 * (recipe @ recipe):
            redundant[term] = [kept[index] for index in np.flatnonzero(np.abs(recipe) > 1e-6)]
        else:
            inverse[len(kept), : len(kept) + 1] = np.append(-recipe, 1) / math.sqrt(left)
            kept.append(term)
    return redundant
