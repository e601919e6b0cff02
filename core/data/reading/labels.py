"""Text cells to labels: one spelling for each, and gaps where a word means "no value"."""

import re
import unicodedata
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from .grid import flags, listed, quoted, trim
from .missing import is_common, missing_labels

_LONGEST_MISSING_WORD = 7
_MOST_CODES = 100
_GENOTYPE = re.compile(r"(?:([a-z])\1)+")
# Short answers, which people type in either case.
_ANSWERS = {"y", "n", "m", "f", "w", "t", "x", "no", "yes", "ja", "si", "oui", "non", "ok"}


@dataclass(frozen=True)
class Labels:
    values: pd.Series
    missing: dict[str, int]
    notes: list[str]


def read_labels(
    name: str,
    cells: pa.Array,
    chosen_missing: Collection[str] | None,
    among_numbers: Collection[str],
    as_typed: bool,
) -> Labels:
    encoded = trim(cells).dictionary_encode()
    words, codes = encoded.dictionary, encoded.indices.to_numpy()
    counts = np.bincount(codes, minlength=len(words))
    notes = []
    if chosen_missing is None:
        short = np.flatnonzero(pc.binary_length(words).to_numpy() <= _LONGEST_MISSING_WORD)
        short = short[~flags(pc.match_substring_regex(words.take(short), "[1-9]"))]
        candidates = dict(zip(words.take(short).to_pylist(), counts[short].tolist(), strict=True))
        chosen_missing = missing_labels(candidates, len(cells), among_numbers)
        if "NA" in candidates and "NA" not in chosen_missing:
            notes.append(f"In column {quoted(name)}, “NA” is read as a label, not as missing.")
    gaps = flags(pc.is_in(words, pa.array(["", *chosen_missing], pa.string())))
    missing = dict(zip(words.filter(gaps).to_pylist(), counts[gaps].tolist(), strict=True))

    if not as_typed:
        keep_case = _case_has_meaning(words.filter(~gaps), counts[~gaps])
        if keep_case:
            notes.append(f"In column {quoted(name)}, labels that differ in case are kept apart.")
        usual = _usual_spellings(words, counts, gaps, keep_case)
        if len(changed := np.flatnonzero(usual != np.arange(len(words)))):
            pairs = [
                f"{quoted(words[i].as_py())} as {quoted(words[usual[i]].as_py())}"
                for i in changed[:5]
            ]
            notes.append(f"Column {quoted(name)} reads {listed(pairs, len(changed))}.")
        words = _composed(words).take(usual)
        if len(words) <= 20 and {word.lower() for word in words.to_pylist()} == {"true", "false"}:
            is_true = flags(pc.equal(pc.ascii_lower(words), "true"))
            if not missing:
                return Labels(pd.Series(is_true[codes]), missing, [])
    values = pc.if_else(gaps, None, words).cast(pa.large_string()).take(codes)
    return Labels(pd.Series(values, dtype="str"), missing, notes)


def _case_has_meaning(words: pa.Array, counts: np.ndarray) -> bool:
    """AA, Aa and aa are three genotypes, and B and b two codes; M and m are one sex."""
    if len(words) > _MOST_CODES:
        return False
    groups: dict[str, dict[str, int]] = {}
    for word, count in zip(words.to_pylist(), counts.tolist(), strict=True):
        groups.setdefault(word.lower(), {})[word] = count
    varied = {key: spellings for key, spellings in groups.items() if len(spellings) > 1}
    for key in varied.keys() - _ANSWERS:
        spellings = varied[key]
        mixed = sum(n for word, n in spellings.items() if not (word.isupper() or word.islower()))
        if _GENOTYPE.fullmatch(key) and mixed > (len(groups) > 1):
            return True
        # Careless typing would vary every label.
        is_code = len(key) <= 3 if len(groups) == 1 else len(key) == 1 and len(varied) < len(groups)
        if is_code and all(is_common(count, counts.sum()) for count in spellings.values()):
            return True
    return False


def _usual_spellings(
    words: pa.Array, counts: np.ndarray, gaps: np.ndarray, keep_case: bool
) -> np.ndarray:
    """For each word, the position of the commonest one that differs from it only in form."""
    keys = pc.utf8_rtrim(pc.utf8_normalize(words, "NFKC"), ".")
    keys = keys if keep_case else pc.utf8_lower(keys)
    groups = keys.dictionary_encode().indices.to_numpy().copy()
    groups[gaps] = len(words) + np.arange(gaps.sum())
    commonest_first = np.argsort(-counts, kind="stable")
    found, first = np.unique(groups[commonest_first], return_index=True)
    return commonest_first[first][np.searchsorted(found, groups)]


def _composed(words: pa.Array) -> pa.Array:
    """macOS stores é as two characters, which nobody would type to name the label."""
    apart = pc.match_substring_regex(words, r"\p{Mn}")
    joined = [unicodedata.normalize("NFC", word) for word in words.filter(apart).to_pylist()]
    return pc.replace_with_mask(words, apart, pa.array(joined, pa.string()))
