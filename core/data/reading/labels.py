"""Text cells to labels: one spelling for each, and gaps where a word means "no value"."""

import unicodedata
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from .grid import flags, listed, quoted, trim
from .missing import missing_labels

_LONGEST_MISSING_WORD = 7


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
        short = words.filter(pc.less_equal(pc.binary_length(words), _LONGEST_MISSING_WORD))
        candidates = short.filter(pc.invert(pc.match_substring_regex(short, "[1-9]"))).to_pylist()
        chosen_missing = missing_labels(candidates, among_numbers)
        if "NA" in candidates and "NA" not in chosen_missing:
            notes.append(f"In column {quoted(name)}, “NA” is read as a label, not as missing.")
    gaps = flags(pc.is_in(words, pa.array(["", *chosen_missing], pa.string())))
    missing = dict(zip(words.filter(gaps).to_pylist(), counts[gaps].tolist(), strict=True))

    if not as_typed:
        usual = _usual_spellings(words, counts, gaps)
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


def _usual_spellings(words: pa.Array, counts: np.ndarray, gaps: np.ndarray) -> np.ndarray:
    """For each word, the position of the commonest one that differs from it only in form."""
    keys = pc.utf8_rtrim(pc.utf8_lower(pc.utf8_normalize(words, "NFKC")), ".")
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
