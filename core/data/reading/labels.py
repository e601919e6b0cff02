"""Text cells to labels: one spelling for each, and missing values where a word means "no value"."""

import re
from collections import Counter
from collections.abc import Collection
from unicodedata import normalize

import numpy as np
import pandas as pd
import pyarrow as pa

from .grid import Grid, listed, quoted, trim
from .missing import is_common, missing_labels

_MAX_LABELS = 10_000  # more are identifiers or free text, whose spelling does not matter
_GENOTYPE = re.compile(r"(?:([a-z])\1)+")
# Short answers, which people type in either case.
_ANSWERS = {"y", "n", "m", "f", "w", "t", "x", "no", "yes", "ja", "si", "oui", "non", "ok"}


def read_labels(
    name: str, cells: pa.Array, grid: Grid, among_numbers: Collection[str]
) -> tuple[pd.Series, dict[str, int]]:
    """The column, and its missing words, counted. `among_numbers` are those of number columns."""
    encoded, options = trim(cells).dictionary_encode(), grid.options
    words, codes = encoded.dictionary.to_pylist(), encoded.indices.to_numpy()
    counts = Counter(dict(zip(words, np.bincount(codes).tolist(), strict=True)))
    missing_words = {"", *options.missing_in(name)}
    if options.guesses_missing_in(name):
        missing_words |= missing_labels(counts, len(cells), among_numbers)
        if "NA" in counts and "NA" not in missing_words:
            grid.notes.append(f"In column {quoted(name)}, “NA” is read as a label, not as missing.")
    missing = {word: counts.pop(word) for word in words if word in missing_words}
    if name not in options.text_columns and len(counts) <= _MAX_LABELS:
        words = list(map(_usual_spellings(name, counts, grid).get, words))
        if not missing and {word.lower() for word in words} == {"true", "false"}:
            return pd.Series(np.array([word.lower() == "true" for word in words])[codes]), {}
    labels = pa.array([None if word in missing else word for word in words], pa.large_string())
    return pd.Series(labels.take(codes), dtype="str"), missing


def _usual_spellings(name: str, counts: Counter[str], grid: Grid) -> dict[str, str]:
    """For each word, the commonest one that differs from it only in form."""
    if keep_case := _is_case_sensitive(counts):
        grid.notes.append(f"In column {quoted(name)}, labels that differ in case are kept apart.")
    usual, commonest = {}, dict[str, str]()
    for word, _ in counts.most_common():
        key = normalize("NFKC", word if keep_case else word.lower()).rstrip(".")
        usual[word] = commonest.setdefault(key, word)
    if pairs := [f"{quoted(word)} as {quoted(to)}" for word, to in usual.items() if word != to]:
        grid.notes.append(f"Column {quoted(name)} reads {listed(pairs)}.")
    # macOS stores é as two characters, which nobody would type to name the label.
    return {word: normalize("NFC", to) for word, to in usual.items()}


def _is_case_sensitive(counts: Counter[str]) -> bool:
    """AA, Aa and aa are three genotypes, and B and b two codes; M and m are one sex."""
    groups = Counter(map(str.lower, counts))
    varied = {key for key, spellings in groups.items() if spellings > 1}
    for key in varied - _ANSWERS if len(counts) <= 100 else ():
        spellings = {word: count for word, count in counts.items() if word.lower() == key}
        mixed = sum(n for word, n in spellings.items() if not (word.isupper() or word.islower()))
        if _GENOTYPE.fullmatch(key) and mixed > (len(groups) > 1):
            return True
        # Careless typing would vary every label.
        is_code = len(key) <= 3 if len(groups) == 1 else len(key) == 1 and len(varied) < len(groups)
        if is_code and all(is_common(count, counts.total()) for count in spellings.values()):
            return True
    return False
