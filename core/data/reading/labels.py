"""Text cells to labels: one spelling for each, and missing values where a word means "no value"."""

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
from .options import ReadOptions

_MAX_MISSING_WORD_LENGTH = 7
_MAX_CODES = 100
_GENOTYPE = re.compile(r"(?:([a-z])\1)+")
# Short answers, which people type in either case.
_ANSWERS = {"y", "n", "m", "f", "w", "t", "x", "no", "yes", "ja", "si", "oui", "non", "ok"}


@dataclass(frozen=True)
class Labels:
    values: pd.Series
    missing: dict[str, int]
    notes: list[str]


def read_labels(
    name: str, cells: pa.Array, options: ReadOptions, among_numbers: Collection[str]
) -> Labels:
    """`among_numbers` are the words that count as missing in the file's number columns."""
    encoded = trim(cells).dictionary_encode()
    words, codes = encoded.dictionary, encoded.indices.to_numpy()
    counts = np.bincount(codes, minlength=len(words))
    notes = []
    missing_words = set(options.missing_in(name))
    if options.guesses_missing_in(name):
        short = np.flatnonzero(pc.binary_length(words).to_numpy() <= _MAX_MISSING_WORD_LENGTH)
        short = short[~flags(pc.match_substring_regex(words.take(short), "[1-9]"))]
        candidates = dict(zip(words.take(short).to_pylist(), counts[short].tolist(), strict=True))
        missing_words |= missing_labels(candidates, len(cells), among_numbers)
        if "NA" in candidates and "NA" not in missing_words:
            notes.append(f"In column {quoted(name)}, “NA” is read as a label, not as missing.")
    is_missing = flags(pc.is_in(words, pa.array(["", *missing_words], pa.string())))
    missing = dict(
        zip(words.filter(is_missing).to_pylist(), counts[is_missing].tolist(), strict=True)
    )

    if name not in options.text_columns:
        keep_case = _is_case_sensitive(words.filter(~is_missing), counts[~is_missing])
        if keep_case:
            notes.append(f"In column {quoted(name)}, labels that differ in case are kept apart.")
        usual = _usual_spellings(words, counts, is_missing, keep_case)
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
    values = pc.if_else(is_missing, None, words).cast(pa.large_string()).take(codes)
    return Labels(pd.Series(values, dtype="str"), missing, notes)


def _is_case_sensitive(words: pa.Array, counts: np.ndarray) -> bool:
    """AA, Aa and aa are three genotypes, and B and b two codes; M and m are one sex."""
    if len(words) > _MAX_CODES:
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
    words: pa.Array, counts: np.ndarray, is_missing: np.ndarray, keep_case: bool
) -> np.ndarray:
    """For each word, the position of the commonest one that differs from it only in form."""
    keys = pc.utf8_rtrim(pc.utf8_normalize(words, "NFKC"), ".")
    keys = keys if keep_case else pc.utf8_lower(keys)
    groups = keys.dictionary_encode().indices.to_numpy().copy()
    groups[is_missing] = len(words) + np.arange(is_missing.sum())
    commonest_first = np.argsort(-counts, kind="stable")
    found, first = np.unique(groups[commonest_first], return_index=True)
    return commonest_first[first][np.searchsorted(found, groups)]


def _composed(words: pa.Array) -> pa.Array:
    """macOS stores é as two characters, which nobody would type to name the label."""
    apart = pc.match_substring_regex(words, r"\p{Mn}")
    joined = [unicodedata.normalize("NFC", word) for word in words.filter(apart).to_pylist()]
    return pc.replace_with_mask(words, apart, pa.array(joined, pa.string()))
